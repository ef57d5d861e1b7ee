package plots

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// maxMarkers is the most points of a curve that each get a dot.
const maxMarkers = 60

// A Curve is an error at the start and after each iteration.
type Curve struct {
	Name   string
	Errors []float64
}

// WriteCurves draws learning curves on a logarithmic scale. It leaves out the
// errors that are zero or not finite.
func WriteCurves(w io.Writer, format Format, title string, curves ...Curve) error {
	p := newPlot(title, "iteration", "error")
	p.X.Tick.Marker = ticks(func(n int) string { return strconv.Itoa(n) })
	p.Y.Tick.Marker = ticks(func(n int) string { return fmt.Sprintf("1e%d", n) })
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = rule, rule
	p.Add(grid)
	for k, curve := range curves {
		var points plotter.XYs
		for i, e := range curve.Errors {
			if e > 0 && e <= math.MaxFloat64 {
				points = append(points, plotter.XY{X: float64(i), Y: math.Log10(e)})
			}
		}
		if len(points) == 0 {
			continue
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = palette[k], 2
		dots.GlyphStyle = draw.GlyphStyle{Color: palette[k], Radius: 3, Shape: draw.CircleGlyph{}}
		if p.Add(line); len(points) <= maxMarkers {
			p.Add(dots)
		}
		p.Legend.Add(curve.Name, line)
	}
	if p.Y.Min > p.Y.Max {
		p.Y.Min, p.Y.Max = 0, 0
	}
	p.X.Min, p.X.Max = 0, max(p.X.Max, 1)
	p.Y.Min, p.Y.Max = math.Floor(p.Y.Min), math.Floor(p.Y.Max)+1
	return format.write(w, 720, 440, p.Draw)
}

// ticks marks about eight round whole numbers.
func ticks(label func(int) string) plot.TickerFunc {
	return func(lo, hi float64) (marks []plot.Tick) {
		step := 1
		for k := 0; hi-lo > 10*float64(step); k++ {
			step = step * [3]int{4, 5, 4}[k%3] / 2 // 1, 2, 5, 10, …
		}
		for n := int(math.Ceil(lo/float64(step))) * step; float64(n) <= hi; n += step {
			marks = append(marks, plot.Tick{Value: float64(n), Label: label(n)})
		}
		return marks
	}
}
