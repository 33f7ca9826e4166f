package wiring

func (b *builder) wirePeople() {}
