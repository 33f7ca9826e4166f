package wiring

import (
	communityrepo "github.com/voucherd/voucherd/repository/community"
	"github.com/voucherd/voucherd/service/community"
)

func (b *builder) wireCommunity() {
	folder := communityrepo.Folder(b.Config.UploadDir)
	b.Profiles = community.NewProfiles(communityrepo.NewProfiles(b.DB), b.Config.Zone, b.Clock)
	b.Uploads = community.NewUploads(communityrepo.NewUploads(b.DB), folder, b.People, b.limiter, b.Clock)
	b.Blogs = community.NewBlogs(communityrepo.NewBlogs(b.DB), b.Uploads, b.People, b.changeLog, b.limiter, b.Clock)
	b.Follows = community.NewFollows(communityrepo.NewFollows(b.DB), b.People, b.Clock)
}
