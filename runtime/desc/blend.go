package desc

// Blend says how an output combines with its target. The zero value replaces it.
type Blend struct{ Color, Alpha BlendTerm }

// BlendTerm computes Op(output × Src, target × Dst). The defaults are Add, One and Zero.
type BlendTerm struct {
	Op       BlendOp
	Src, Dst BlendFactor
}

// The usual blends.
var (
	BlendAlpha         = Blend{BlendTerm{Add, SrcAlpha, OneMinusSrcAlpha}, BlendTerm{Add, One, OneMinusSrcAlpha}}
	BlendPremultiplied = Blend{BlendTerm{Add, One, OneMinusSrcAlpha}, BlendTerm{Add, One, OneMinusSrcAlpha}}
	BlendAdd           = Blend{BlendTerm{Add, One, One}, BlendTerm{Add, One, One}}
	BlendMultiply      = Blend{BlendTerm{Add, Dst, Zero}, BlendTerm{Add, Dst, Zero}}
	BlendMin           = Blend{BlendTerm{Min, One, One}, BlendTerm{Min, One, One}}
	BlendMax           = Blend{BlendTerm{Max, One, One}, BlendTerm{Max, One, One}}
	// BlendConstant mixes the output into the target by the pass's blend constant.
	BlendConstant = Blend{BlendTerm{Add, Constant, OneMinusConstant}, BlendTerm{Add, Constant, OneMinusConstant}}
)

// Apply sets the blend of every colour target.
func (b Blend) Apply(s *State) {
	for i := range s.Colors {
		s.Colors[i].Blend = b
	}
}

// BlendOp combines the two sides of a blend.
type BlendOp string

// The blend operations.
const (
	Add             BlendOp = "add"
	Subtract        BlendOp = "subtract"
	ReverseSubtract BlendOp = "reverse-subtract"
	Min             BlendOp = "min"
	Max             BlendOp = "max"
)

// BlendFactor scales one side of a blend.
type BlendFactor string

// The blend factors.
const (
	Zero              BlendFactor = "zero"
	One               BlendFactor = "one"
	Src               BlendFactor = "src"
	OneMinusSrc       BlendFactor = "one-minus-src"
	SrcAlpha          BlendFactor = "src-alpha"
	OneMinusSrcAlpha  BlendFactor = "one-minus-src-alpha"
	Dst               BlendFactor = "dst"
	OneMinusDst       BlendFactor = "one-minus-dst"
	DstAlpha          BlendFactor = "dst-alpha"
	OneMinusDstAlpha  BlendFactor = "one-minus-dst-alpha"
	SrcAlphaSaturated BlendFactor = "src-alpha-saturated"
	Constant          BlendFactor = "constant"
	OneMinusConstant  BlendFactor = "one-minus-constant"
	Src1              BlendFactor = "src1"
	OneMinusSrc1      BlendFactor = "one-minus-src1"
	Src1Alpha         BlendFactor = "src1-alpha"
	OneMinusSrc1Alpha BlendFactor = "one-minus-src1-alpha"
)
