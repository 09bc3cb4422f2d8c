// Package sealed lets a public type hold a value that the packages of the runtime can reach, and users cannot.
package sealed

// Box is embedded in the public type, under an alias that is not exported.
type Box[T any] struct{ content T }

// New returns a box with a content.
func New[T any](content T) Box[T] { return Box[T]{content} }

// Open returns a box's content.
func Open[T any](b Box[T]) T { return b.content }

func (b Box[T]) open() T { return b.content }

// Of returns the content of the box that a public type embeds, or the zero value for a nil pointer. It works from any package.
func Of[T any, Public interface{ open() T }](public *Public) (content T) {
	if public != nil {
		content = (*public).open()
	}
	return content
}
