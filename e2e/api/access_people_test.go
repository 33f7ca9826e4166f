package api_test

func peopleRows(*life) []accessRow { return nil }
