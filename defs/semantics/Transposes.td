// Loads that transpose a tile. Each lane loads a row of elements of type E. Then
// element j of a lane's result is the one at that lane's place in the row of another lane.

// The manuals draw these layouts only in part.
defvar TransposeSource = "AMD's emulator rocjitsu";

def : Functions<[{
  func row_of_tile() {
    if Space == lds { return read_memory() }
    var row: T
    if lane < 32 { row = read_memory() }
    return row
  }

  func element_from(row: T, source: u32) {
    var words: [4]u32
    for i in 0..len(row) { words[i] = from_lane(row[i], source) }
    place = lane % (width(T) / width(E))
    return E(bits_from(concat(words[3], words[2]), concat(words[1], words[0]), place * width(E)))
  }
}]>;

// source is the lane that supplies element j. With 64 lanes, a global load reads in the first 32, and d has half the size.
class TransposingLoad<AddressingMode mode, int size, int count, code source> : VectorOp<"", ""> {
  let Signature = "E = u" # size # ", T = [" # !div(!mul(size, count), 32) # "]u32, d?: [" # count # "]E, " # mode.Signature;
  let Statements = "row = row_of_tile()\nfor j in 0..32 * dwords(d) / width(E) { d[j] = element_from(row, " # source # ") }";
  let Source = TransposeSource;
  let Assumed = ["every lane is active, as the manuals require"];
}

// gfx950: sixteen lanes hold a tile of sixteen columns.
foreach size = [16, 8, 6, 4] in {
  defvar total = !if(!eq(size, 6), 96, 64);
  def "ds_read_b" # total # "_tr_b" # size
      : TransposingLoad<addressing_ds, size, !div(total, size), "lane & ~15 | (16 * j + lane & 15) / len(d)">;
}

// From gfx12, eight lanes hold a square tile, unless the elements are smaller than a byte.
def global_load_tr_b128 : TransposingLoad<addressing_global, 16, 8, "lane & 24 | (4 * (lane >> 5) + j)">;
def global_load_tr_b64  : TransposingLoad<addressing_global, 8, 8, "lane & 24 | (4 * (lane >> 5) + j)">;
def ds_load_tr16_b128   : TransposingLoad<addressing_ds, 16, 8, "lane & ~7 | j">;
def ds_load_tr8_b64     : TransposingLoad<addressing_ds, 8, 8, "lane & ~15 | (j & 4) << 1 | (lane & 8) >> 1 | j & 3">;

foreach prefix = ["global", "ds"] in {
  defvar mode = !cast<AddressingMode>("addressing_" # prefix);
  def "" # prefix # "_load_tr4_b64" : TransposingLoad<mode, 4, 16, "(j & 8) << 1 | (lane & 16) >> 1 | j & 7">;
  def "" # prefix # "_load_tr6_b96" : TransposingLoad<mode, 6, 16, "(j & 12) << 1 | (lane & 16) >> 2 | j & 3">;
}
