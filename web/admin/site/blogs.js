import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { count, minute } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { framed, isUpload } from '../../shared/picture.js';
import { searchForm } from '../../shared/search.js';
import { picturesOf } from '../../shared/shop.js';
import { button, card, empty, heading, notice } from '../../shared/ui.js';
import { askToDelete } from '../parts/removal.js';
import { filtered } from '../parts/report.js';
import { personLink } from './people.js';

/** @param {Place} place */
export async function blogsView(place) {
  const { q, userId } = place.query;
  const load = () => loadPage(place, (page) => getPage('site/blogs', { q, userId, ...page }));
  return [
    heading(t('探店笔记', 'Blogs'), { note: t('最新的在前。', 'The newest come first.') }),
    userId && notice('info', [t('只显示一位作者的笔记。', 'Only one author’s blogs are shown. '), h('a', { href: '#/blogs' }, t('显示全部', 'Show all'))]),
    await filtered(searchForm(place, t('标题或笔记编号', 'Title or ID'), 'q'), load,
      (page) => [page.rows.length ? page.rows.map(blogCard) : card('', empty(t('没有找到笔记', 'No blogs found'))), pager(place, page)]),
  ];
}

/** @type {Record<string, string>} */
const references = { lt: '<', gt: '>', amp: '&', quot: '"', apos: '\'', nbsp: ' ' };

/**
 * A blog's content is HTML whose only markup is <br>. A rarer character reference is left as it is written.
 * @param {string} content
 */
const asText = (content) => content.replace(/<br *\/?>/gi, '\n').replace(/&([a-z]+);/g, (whole, name) => (Object.hasOwn(references, name) ? references[name] : whole));

/** @param {Blog} blog */
function blogCard(blog) {
  const { id, title, content, userId, name, liked, createTime } = blog;
  const pictures = picturesOf(blog).filter(isUpload);
  return h('article', { class: 'card blog', 'data-key': id },
    h('header', {}, h('h2', {}, title), button(t('下架', 'Take down'), () => takeDown(blog), 'danger')),
    h('p', { class: 'muted references' }, personLink(userId, name),
      [minute(createTime), t(`${count(liked)} 个赞`, `Likes: ${count(liked)}`), t(`编号 ${id}`, `ID ${id}`)].map((text) => h('span', {}, text))),
    h('p', { class: 'content' }, asText(content)),
    pictures.length > 0 && h('div', { class: 'actions' }, pictures.map((address) => framed('note', address))));
}

/** @param {Blog} blog */
function takeDown({ id, title }) {
  const body = [h('p', {}, h('strong', {}, title)), h('p', {}, t('笔记连同点赞和图片都会删除，无法恢复。', 'It is deleted with its likes and pictures, and cannot be brought back.'))];
  askToDelete({ title: t('下架这篇笔记？', 'Take this blog down?'), body, yes: t('下架', 'Take down') }, `blog/${id}`, t('已下架', 'It is taken down'));
}
