package ledger

import bolt "go.etcd.io/bbolt"

// A cursorList goes through the stored cursors in step with a sorted list of files.
type cursorList struct {
	book       *book
	position   *bolt.Cursor
	key, value []byte
	forgetRest bool // the list of files is complete, so those passed over are gone
}

func (b *book) cursorsInOrder(complete bool) *cursorList {
	list := &cursorList{book: b, forgetRest: complete}
	if b.shelf != nil {
		list.position = b.shelf.files.Cursor()
		list.key, list.value = list.position.First()
	}
	return list
}

// take is the zero cursor for a file that is new.
func (l *cursorList) take(name string) (c cursor) {
	for l.key != nil && string(l.key) < name {
		l.passOver()
	}
	if string(l.key) == name {
		c = decodeCursor(unseal(l.key, l.value))
		l.key, l.value = l.position.Next()
	}
	return c
}

func (l *cursorList) finish() {
	for l.key != nil && l.forgetRest {
		l.passOver()
	}
}

func (l *cursorList) passOver() {
	if l.forgetRest {
		unseal(l.key, l.value) // before copying a key whose length may be wrong
		l.book.gone = append(l.book.gone, string(l.key))
	}
	l.key, l.value = l.position.Next()
}
