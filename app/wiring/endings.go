package wiring

func (b *builder) wireEndings() {}
