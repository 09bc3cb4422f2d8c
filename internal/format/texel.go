package format

// Packed reports whether the channels of a texel have different sizes, and share one word of 32 bits.
func (i *Info) Packed() bool { return i.Bytes == 4 && i.Channels >= 3 && i.Align != 1 }
