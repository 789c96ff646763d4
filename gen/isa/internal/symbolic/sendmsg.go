package symbolic

import "github.com/tdgen/tdgen/internal/subtarget"

const (
	msgGS     = 2
	msgGSDone = 3
	msgSystem = 15

	msgOpShift     = 4
	msgStreamShift = 8
)

var messages = []symbol{
	{"MSG_INTERRUPT", 1, 6, latest, nil},
	{"MSG_GS", 2, 6, 10, nil},
	{"MSG_HS_TESSFACTOR", 2, 11, latest, nil},
	{"MSG_GS_DONE", 3, 6, 10, nil},
	{"MSG_DEALLOC_VGPRS", 3, 11, latest, nil},
	{"MSG_SAVEWAVE", 4, 8, 10, nil},
	{"MSG_STALL_WAVE_GEN", 5, 9, 11, nil},
	{"MSG_HALT_WAVES", 6, 9, 11, nil},
	{"MSG_ORDERED_PS_DONE", 7, 9, 10, nil},
	{"MSG_EARLY_PRIM_DEALLOC", 8, 9, 10, nil},
	{"MSG_GS_ALLOC_REQ", 9, 9, latest, nil},
	{"MSG_GET_DOORBELL", 10, 9, 10, nil},
	{"MSG_SAVEWAVE_HAS_TDM", 10, 12, 12, onGFX1250},
	{"MSG_GET_DDID", 11, 10, 10, nil},
	{"MSG_SYSMSG", 15, 6, latest, nil},
	{"MSG_RTN_GET_DOORBELL", 128, 11, latest, nil},
	{"MSG_RTN_GET_DDID", 129, 11, latest, nil},
	{"MSG_RTN_GET_TMA", 130, 11, latest, nil},
	{"MSG_RTN_GET_REALTIME", 131, 11, latest, nil},
	{"MSG_RTN_SAVE_WAVE", 132, 11, latest, nil},
	{"MSG_RTN_GET_TBA", 133, 11, latest, nil},
	{"MSG_RTN_GET_TBA_TO_PC", 134, 11, latest, nil},
	{"MSG_RTN_GET_SE_AID_ID", 135, 12, latest, nil},
	{"MSG_RTN_GET_CLUSTER_BARRIER_STATE", 136, 12, latest, onGFX1250},
	{"MSG_RTN_SAVE_WAVE_HAS_TDM", 152, 13, latest, nil},
}

var geometryOps = []symbol{
	{"GS_OP_NOP", 0, 6, 10, nil},
	{"GS_OP_CUT", 1, 6, 10, nil},
	{"GS_OP_EMIT", 2, 6, 10, nil},
	{"GS_OP_EMIT_CUT", 3, 6, 10, nil},
}

var systemOps = []symbol{
	{"SYSMSG_OP_ECC_ERR_INTERRUPT", 1, 6, latest, nil},
	{"SYSMSG_OP_REG_RD", 2, 6, latest, nil},
	{"SYSMSG_OP_HOST_TRAP_ACK", 3, 6, 8, nil},
	{"SYSMSG_OP_TTRACE_PC", 4, 6, latest, nil},
}

// A message is the parts of a sendmsg operand. From gfx11 there is only the id.
type message struct{ id, op, stream int64 }

func lastMessage(c *subtarget.Chip) int64 {
	if c.Gen >= 11 {
		return 255
	}
	return 15
}

func (m message) encode() int64 { return m.id | m.op<<msgOpShift | m.stream<<msgStreamShift }

// ops returns the operations that the message must have one of, if any.
func (m message) ops(c *subtarget.Chip) []symbol {
	switch {
	case m.id == msgSystem:
		return systemOps
	case c.Gen < 11 && (m.id == msgGS || m.id == msgGSDone):
		return geometryOps
	}
	return nil
}

func (m message) hasStream(c *subtarget.Chip) bool {
	return m.ops(c) != nil && m.id != msgSystem && m.op != 0
}

// wellFormed reports whether the operation and stream suit the message.
func (m message) wellFormed(c *subtarget.Chip) bool {
	ops := m.ops(c)
	if ops == nil {
		return m.op == 0 && m.stream == 0
	}
	return nameOf(ops, c, m.op) != "" && (m.id != msgGS || m.op != 0) && (m.stream == 0 || m.hasStream(c))
}

// Message returns the parts of a sendmsg operand. name is empty for a message without one.
func Message(c *subtarget.Chip, v int64) (name string, id, op, stream int64) {
	id = v & lastMessage(c)
	if c.Gen < 11 {
		op, stream = v>>msgOpShift&7, v>>msgStreamShift&3
	}
	return nameOf(messages, c, id), id, op, stream
}

func printSendMsg(b []byte, p *Params, v int64) []byte {
	c := p.Chip
	name, id, op, stream := Message(c, v)
	m := message{id, op, stream}
	switch {
	case name != "" && m.wellFormed(c):
		b = append(append(b, "sendmsg("...), name...)
		if ops := m.ops(c); ops != nil {
			b = append(append(b, ", "...), nameOf(ops, c, m.op)...)
		}
		if m.hasStream(c) {
			b = appendInt(append(b, ", "...), m.stream)
		}
	case m.encode() == v:
		b = appendInt(append(b, "sendmsg("...), m.id)
		b = appendInt(append(appendInt(append(b, ", "...), m.op), ", "...), m.stream)
	default:
		return appendInt(b, v)
	}
	return append(b, ')')
}

func parseSendMsg(s *Scanner, p *Params) int64 {
	if !s.Accept("sendmsg", "(") {
		return s.Expr()
	}
	var m message
	var named bool
	at, c, parts := s.Peek(0), p.Chip, 1
	if m.id, named = s.symbolOr(messages, c, lastMessage(c), "a message"); s.Accept(",") {
		parts++
		if m.op, _ = s.symbolOr(m.ops(c), c, 7, "an operation"); s.Accept(",") {
			parts++
			m.stream = s.Between(0, 3, "the stream")
		}
	}
	if named && (!m.wellFormed(c) || (parts > 1) != (m.ops(c) != nil) || parts > 2 && !m.hasStream(c)) {
		s.Fail(at, "wrong operation or stream for %s", at.Text)
	}
	s.Expect(")")
	return m.encode()
}
