// Where a memory instruction's data is. T is the type that it moves.

def : Functions<[{
  func immediate_offset() { return field("offset") }

  // With scale_offset, a register counts elements and not bytes.
  func offset_scale() { return feature("gfx1250-insts") && field("cpol")[11] ? width(T) / 8 : 1 }

  // Global and flat. Beside a scalar base, the lane's register is a 32-bit offset, which gfx1250 takes as signed.
  func vector_address() {
    if !present(saddr) { return addr + u64(immediate_offset()) }
    own = feature("gfx1250-insts") ? u64(i32(addr)) : u64(u32(addr))
    return own * u64(offset_scale()) + (saddr + u64(immediate_offset()))
  }

  func scratch_address() { return addr * offset_scale() + (saddr + bits(immediate_offset())) }

  func lane_address() { return u64(4 * lane) + (saddr + u64(immediate_offset())) }

  func lds_address() { return within_m0(addr + bits(immediate_offset())) }

  // Before gfx9, M0 is the size of the LDS that may be used.
  func within_m0(offset: u32) {
    if generation < 9 {
      if offset >= m0 { invalid_access("before gfx9, LDS is out of range from the offset in M0 on; set M0 to -1") }
    }
    return offset
  }

  // The counter of ds_append and ds_consume. From CDNA3 and RDNA4, the manuals leave M0 out.
  func counter_address() {
    if generation >= 12 || feature("gfx940-insts") { return bits(immediate_offset()) }
    return lds_base() + bits(immediate_offset())
  }

  // The part of M0 that is an address in LDS.
  func lds_base() {
    if feature("gfx1250-insts") { return m0[19:0] }
    return feature("gfx950-insts") ? m0[17:0] : m0[15:0]
  }

  // Where a lane has its place in LDS, if no register says. A place has 4 bytes, or 16.
  func lds_slot() { return lane * (width(T) > 32 ? 16 : 4) + (lds_base() + bits(immediate_offset())) }
}]>;

// Scalar memory drops the low bits of each part of an address. Up to gfx7, the immediate counts words.
def : Functions<[{
  func aligned(x) { return x & -convert(type_of(x), width(T) >= 32 ? 4 : width(T) / 8) }
  func scalar_immediate() { return aligned(generation < 8 ? 4 * u64(bits(imm)) : u64(imm + immediate_offset())) }
  func scaled_address(scale: u32) { return aligned(saddr) + aligned(u64(soffset) * u64(scale)) + scalar_immediate() }
  func scalar_address() { return scaled_address(offset_scale()) }
  func scalar_scratch_address() { return scaled_address(64) }

  func scalar_buffer_offset(skip: u32) { return aligned(u64(soffset)) + scalar_immediate() + u64(skip) }
  func scalar_buffer_address(skip: u32) { return aligned(buffer_base()) + scalar_buffer_offset(skip) }
  func scalar_buffer_holds(skip: u32, size: u32) {
    record_size = has_wide_descriptor() ? 1 : max(resource[1][29:16], 1)
    return scalar_buffer_offset(skip) < u64(buffer_records()) * u64(record_size)
  }
}]>;

// A buffer's descriptor. gfx1250 has a wider base and size, and the rest in other places.
def : Functions<[{
  func has_wide_descriptor() { return feature("45-bit-num-records-buffer-resource") }

  func buffer_base() { return concat(has_wide_descriptor() ? resource[1][24:0] : resource[1][15:0], resource[0]) }

  func buffer_records() {
    if has_wide_descriptor() { return concat(resource[3][5:0], resource[2]) << 7 | u64(resource[1][31:25]) }
    return u64(resource[2])
  }

  func buffer_adds_lane() { return !has_wide_descriptor() && resource[3][23] }

  func scaled_stride(stride: u32, scale: u32) { return stride << (scale == 3 ? 5 : scale == 0 ? 0 : scale + 1) }
  func buffer_stride() {
    if has_wide_descriptor() { return scaled_stride(resource[3][25:12], resource[3][27:26]) }
    stride = resource[1][29:16]
    if generation >= 12 { return scaled_stride(stride, resource[3][19:18]) }
    // A buffer for scratch has no format, and a longer stride in its place.
    if (generation == 8 || generation == 9) && buffer_adds_lane() { return resource[3][18:15] << 14 | stride }
    return stride
  }

  func buffer_swizzles() {
    if has_wide_descriptor() { return resource[3][28] }
    return generation >= 11 ? resource[1][31:30] != 0 : resource[1][31]
  }

  // A swizzled buffer interleaves elements of so many bytes, from a group of records whose size is this power of two.
  func buffer_element_size() {
    if has_wide_descriptor() { return 16 }
    if generation >= 11 { return resource[1][31] ? 16 : 4 }
    return generation <= 8 ? 2 << resource[3][20:19] : 4
  }
  func buffer_group_bits() { return has_wide_descriptor() ? 5 : 3 + resource[3][22:21] }
}]>;

// A lane's place in a buffer. Each word of an access is a place of its own, which skips those before it.
def : Functions<[{
  func has_index() { return field("idxen") != 0 }

  func buffer_index() {
    record = has_index() ? u32(addr) : 0
    if buffer_adds_lane() { record += lane }
    return record
  }

  func buffer_offset(skip: u32) {
    own = field("offen") == 0 ? 0 : has_index() ? u32(addr >> 32) : u32(addr)
    return own + (bits(immediate_offset()) + skip)
  }

  // From gfx12 the scalar offset is swizzled too.
  func swizzles_soffset() { return generation >= 12 }

  func swizzled(record: u32, offset: u32) {
    in_element = buffer_element_size() - 1
    in_group = (1 << buffer_group_bits()) - 1
    group_start = (record & ~in_group) * buffer_stride()
    element_start = (offset & ~in_element) << buffer_group_bits() + (record & in_group) * buffer_element_size()
    return group_start + element_start + offset & in_element
  }

  func buffer_address(skip: u32) {
    offset = buffer_offset(skip)
    outside = soffset
    if field("addr64") != 0 { return addr + (buffer_base() + u64(outside) + u64(offset)) }
    if buffer_swizzles() {
      if swizzles_soffset() { offset += outside; outside = 0 }
      offset = swizzled(buffer_index(), offset)
    } else if has_wide_descriptor() {
      return u64(buffer_index()) * u64(buffer_stride()) + u64(offset) + (buffer_base() + u64(outside))
    } else if has_index() || buffer_adds_lane() {
      offset += buffer_index() * buffer_stride()
    }
    return u64(offset) + (buffer_base() + u64(outside))
  }

  // A descriptor without a format is unbound, and one of another type than 0 is an image's.
  func buffer_is_bound() {
    if generation >= 11 && resource[3][31:30] != 0 { return false }
    if has_wide_descriptor() { return true }
    format = generation < 10 ? resource[3][18:15] : generation == 10 ? resource[3][18:12] : resource[3][17:12]
    return format != 0 || buffer_adds_lane()
  }

  func buffer_holds(skip: u32, size: u32) { return buffer_is_bound() && buffer_range_holds(skip, size) }

  // Whether so many bytes there are in range. On gfx9 and from gfx11 their last must be, and elsewhere only their first.
  func buffer_range_holds(skip: u32, size: u32) {
    if field("addr64") != 0 { return true }
    if has_wide_descriptor() { return wide_buffer_holds(u64(buffer_offset(skip)) + u64(soffset) + u64(size)) }
    offset = buffer_offset(skip)
    records = resource[2]
    rest = generation == 9 || generation >= 11 ? size - 1 : 0
    // The scalar offset counts from gfx8. The manuals of gfx9 leave it out, but captures from gfx950 do not.
    room = saturating_sub(saturating_sub(records, generation >= 8 ? soffset : 0), rest)
    if generation < 10 {
      if buffer_adds_lane() && !has_index() { return true }
      if !has_index() || buffer_stride() == 0 { return offset < room }
      // gfx8 counts the size of a linear buffer in bytes.
      if generation == 8 && !buffer_swizzles() { return buffer_index() * buffer_stride() + offset < room }
      return buffer_index() < records
    }
    rule = resource[3][29:28]
    if rule == 3 && !(buffer_swizzles() && buffer_stride() != 0) { return offset < room }
    if rule == 2 { return records != 0 }
    if rule == 1 { return buffer_index() < records }
    return buffer_index() < records && offset < saturating_sub(buffer_stride(), rest)
  }

  func wide_buffer_holds(end: u64) {
    stride = u64(buffer_stride())
    in_record = !resource[3][29] || end <= stride
    return buffer_swizzles() || in_record && u64(buffer_index()) * stride + end <= buffer_records()
  }
}]>;

// An unaligned access to a swizzled buffer can run past the end of an element, and
// then goes on in the record's next. From gfx9 compilers reach scratch that way.
def : Functions<[{
  func offset_in_element(skip: u32) {
    offset = buffer_offset(skip)
    if swizzles_soffset() { offset += soffset }
    return offset & (buffer_element_size() - 1)
  }

  func straddles(skip: u32, size: u32) {
    if size == 1 || generation < 9 || !buffer_swizzles() { return false }
    return offset_in_element(skip) + size > buffer_element_size()
  }

  // How far an access's byte n is from its first.
  func distance_to_byte(skip: u32, n: u32) {
    other_records = (buffer_element_size() << buffer_group_bits()) - buffer_element_size()
    return u64(offset_in_element(skip) + n < buffer_element_size() ? n : n + other_records)
  }

  // The size is 1, 2 or 4. A scalar access has no addr, and is never swizzled.
  func read_buffer(skip: u32, size: u32) {
    first = address(skip)
    if declares(addr) {
      if straddles(skip, size) {
        var bytes: [4]u8
        for n in 0..4 {
          if n < size { bytes[n] = global.u8[first + distance_to_byte(skip, n)] }
        }
        return reinterpret(u32, bytes)
      }
    }
    return size == 1 ? u32(global.u8[first]) : size == 2 ? u32(global.u16[first]) : global.u32[first]
  }

  func write_buffer(skip: u32, size: u32, value: u32) {
    first = address(skip)
    if declares(addr) {
      if straddles(skip, size) {
        for n in 0..4 {
          if n < size { global.u8[first + distance_to_byte(skip, n)] = u8(value >> (8 * n)) }
        }
        return
      }
    }
    if size == 1 {
      global.u8[first] = u8(value)
    } else if size == 2 {
      global.u16[first] = u16(value)
    } else {
      global.u32[first] = value
    }
  }
}]>;
