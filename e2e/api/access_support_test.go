package api_test

func supportRows(*life) []accessRow { return nil }
