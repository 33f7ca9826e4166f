package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) shopTypes(r *request) (any, error) { return h.Shops.Types(r.ctx) }

func (h *Handler) getShop(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Catalog.Shop(r.ctx, id)
}

func (h *Handler) shopsOfType(r *request) (any, error) {
	query := model.ShopQuery{TypeID: r.queryID("typeId"), SortBy: r.query("sortBy"), Page: r.page()}
	// The hm-dianping client leaves out a zero, so one coordinate alone is still a point.
	if r.query("x") != "" || r.query("y") != "" {
		query.Near = &model.Point{X: r.degrees("x", 180), Y: r.degrees("y", 90)}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Shops.Find(r.ctx, query)
}

func (r *request) degrees(name string, limit float64) (value float64) {
	if text := r.query(name); text != "" {
		n, ok := parseFloat(text)
		r.Check(ok, name, "%s", "%s", aNumber)
		r.Float(name, model.Give(n), &value, -limit, limit)
	}
	return value
}

func (h *Handler) shopsOfName(r *request) (any, error) {
	page := r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Shops.Search(r.ctx, r.query("name"), page)
}

func (h *Handler) createShop(r *request) (any, error) {
	var in model.ShopInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Shops.Create(r.ctx, in)
}

func (h *Handler) updateShop(r *request) (any, error) {
	var in model.ShopInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return nil, h.Shops.Update(r.ctx, r.userID, in)
}
