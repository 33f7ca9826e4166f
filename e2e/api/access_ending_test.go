package api_test

func endingRows(*life) []accessRow { return nil }
