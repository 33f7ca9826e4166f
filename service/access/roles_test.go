package access

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/model"
)

var lowestFirst = []model.Role{model.RoleUser, model.RoleCashier, model.RoleOwner, model.RoleAdmin}

func TestARoleCoversItselfAndTheLowerOnes(t *testing.T) {
	for i, held := range lowestFirst {
		for j, needed := range lowestFirst {
			assert.Equal(t, i >= j, covers(held, needed), "%s needing %s", held, needed)
		}
	}
}

func TestAnUnknownRoleNeitherCoversNorIsCovered(t *testing.T) {
	for _, unknown := range []model.Role{"", "manager", "Owner"} {
		assert.False(t, covers(unknown, unknown), unknown)
		for _, known := range lowestFirst {
			assert.False(t, covers(unknown, known), "%q needing %s", unknown, known)
			assert.False(t, covers(known, unknown), "%s needing %q", known, unknown)
		}
	}
}
