package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

func (h *Handler) shopChanges(r *httpx.Request) (any, error) { return h.changesAt(r, r.Actor.ShopID) }

func (h *Handler) siteChanges(r *httpx.Request) (any, error) {
	return h.changesAt(r, r.QueryID("shopId"))
}

func (h *Handler) changesAt(r *httpx.Request, shopID int64) (any, error) {
	query := model.ChangeQuery{
		ShopID: shopID, ActorID: r.QueryID("actorId"), Subject: model.ChangeSubject(r.Query("subject")), SubjectID: r.QueryID("subjectId"),
		Period: r.Period(), Page: r.Page(),
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Changes.Find(r.Ctx, query)
}
