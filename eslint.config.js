import js from '@eslint/js';
import globals from 'globals';

const han = String.raw`/[\u4e00-\u9fff、；]/`;
const chinese = `:matches(Literal[value=${han}], TemplateElement[value.raw=${han}])`;
const translation = 'CallExpression[callee.name="t"]';

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, SwaggerUIBundle: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 400],
      'max-lines-per-function': ['error', 60],
      'no-console': 'error',
      'no-eval': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML|srcdoc)$/]',
          message: 'Build elements with h(), which keeps text as text.',
        },
        { selector: `${chinese}:not(${translation} *)`, message: 'Text for people goes through t(chinese, english).' },
        {
          selector: `${translation} > :matches(Literal, TemplateLiteral):first-child:not(${chinese}):not(:has(${chinese}))`,
          message: 'The first argument of t() is Chinese.',
        },
        {
          selector: `${translation} > :nth-child(2):matches(${chinese}, :has(${chinese}), Literal[value=""])`,
          message: 'The second argument of t() is English.',
        },
      ],
    },
  },
  // The probe is one function, so that it adds one name to a page.
  { files: ['e2e/browser/probe.js'], rules: { 'max-lines-per-function': 'off' } },
];
