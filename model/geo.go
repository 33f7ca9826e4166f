package model

import "math"

// NearbyMetres is how far a search near a point reaches.
const NearbyMetres = 5000

// MetresPerDegree is the length of one degree of latitude.
const MetresPerDegree = 111_195

// Point is a longitude X and a latitude Y, in degrees.
type Point struct{ X, Y float64 }

// Squeeze is how much shorter a degree of longitude is at p than one of latitude.
func (p Point) Squeeze() float64 { return max(math.Cos(p.Y*math.Pi/180), 0.01) }

// MetresTo treats the ground around p as flat, which is good to a few metres
// within NearbyMetres and lets SQL sort by the same measure.
func (p Point) MetresTo(q Point) float64 {
	return math.Hypot((q.X-p.X)*p.Squeeze(), q.Y-p.Y) * MetresPerDegree
}
