package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/rootbox-dev/rootbox/_asm/kit"
)

func (g *interpreter) pivot() {
	column := GP64()
	MOVL(g.word(0), column.As32())
	ADDQ(U8(4), g.pc)
	var masks []VecVirtual
	for _, h := range g.halves() {
		upper := g.size(Mem{Base: g.dst.Base, Index: column, Scale: 1, Disp: h})
		lower := g.size(Mem{Base: g.src.Base, Index: column, Scale: 1, Disp: h})
		VMULPD(g.dst.Offset(h), upper, upper)
		VMULPD(g.bar, upper, upper)
		VMULPD(g.src.Offset(h), lower, lower)
		VCMPPD(U8(0x11), lower, upper, upper) // upper < lower
		masks = append(masks, upper)
	}
	either := YMM()
	VORPD(masks[0], masks[len(masks)-1], either)
	VTESTPD(either, either)
	JEQ(LabelRef("next"))
	g.loop("pivot", 0, func() {
		for v := range 4 {
			a, b, mask, t := load(g.dst.Offset(v*vector)), load(g.src.Offset(v*vector)), masks[v%len(masks)], YMM()
			VBLENDVPD(mask, b, a, t)
			VBLENDVPD(mask, a, b, b)
			VMOVUPD(t, g.dst.Offset(v*vector))
			VMOVUPD(b, g.src.Offset(v*vector))
		}
		ADDQ(U32(slotBytes), g.dst.Base)
		ADDQ(U32(slotBytes), g.src.Base)
	})
}

func (g *interpreter) gather() {
	first := GP64()
	LEAQ(Mem{Base: g.memory, Index: g.count, Scale: 1}, first)
	for half := range 2 {
		var from [4]Mem
		for l := range from {
			lane, offset := 8*(4*half+l), GP64()
			VCVTTSD2SIQ(g.src.Offset(imaginary+lane), offset)
			from[l] = Mem{Base: first, Index: offset, Scale: 1, Disp: lane}
		}
		for _, part := range []int{0, imaginary} {
			low, high := kit.Zero(), XMM()
			VMOVSD(from[0].Offset(part), low.AsX())
			VMOVHPD(from[1].Offset(part), low.AsX(), low.AsX())
			VMOVSD(from[2].Offset(part), high)
			VMOVHPD(from[3].Offset(part), high, high)
			VINSERTF128(U8(1), high, low, low)
			VMOVUPD(low, g.dst.Offset(part+half*vector))
		}
	}
}

func (g *interpreter) weigh() {
	sums := []VecVirtual{kit.Zero(), kit.Zero()}
	g.loop("weigh", 2, func() {
		a, b := g.operand(0), g.operand(1)
		for i, h := range g.halves() {
			VFMADD231PD(b.Offset(h), g.size(a.Offset(h)), sums[i])
		}
	})
	for i, sum := range sums {
		VDIVPD(sum, load(g.one), sum)
		VMOVUPD(sum, g.dst.Offset(i*vector))
		VMOVUPD(load(g.src.Offset(imaginary+i*vector)), g.dst.Offset(imaginary+i*vector))
	}
}

func (g *interpreter) invert() {
	for _, h := range g.halves() {
		// Scaling one factor of each square keeps it within range.
		shrink, re, im, scale := g.size(g.src.Offset(h)), YMM(), YMM(), YMM()
		VDIVPD(shrink, load(g.one), shrink)
		VMULPD(g.src.Offset(h), shrink, re)
		VMULPD(g.src.Offset(h+imaginary), shrink, im)
		VMULPD(g.src.Offset(h), re, scale)
		VFMADD231PD(g.src.Offset(h+imaginary), im, scale)
		VDIVPD(scale, load(g.one), scale)
		VMULPD(scale, re, re)
		negated := kit.Zero()
		VFNMADD231PD(scale, im, negated)
		VMOVUPD(re, g.dst.Offset(h))
		VMOVUPD(negated, g.dst.Offset(h+imaginary))
	}
	if g.extended {
		VMOVUPD(kit.Zero(), g.dst.Offset(vector))
		VMOVUPD(kit.Zero(), g.dst.Offset(vector+imaginary))
	}
}
