package lang

// Selection is the scope of the statements that give a part of a selection
// pattern its meaning. Its operands belong to no instruction, and may have any names.
const Selection Scope = "selection"
