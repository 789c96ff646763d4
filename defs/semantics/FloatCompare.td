// Comparisons of floats. clamp, and gfx6's cmps forms, change only which NaNs
// raise an exception.

class FloatTest<string name, string holds> {
  string Name = name;
  string Holds = holds;
}

defvar FloatTests = [
  FloatTest<"lt", "a < b">, FloatTest<"nlt", "!(a < b)">,
  FloatTest<"le", "a <= b">, FloatTest<"nle", "!(a <= b)">,
  FloatTest<"gt", "a > b">, FloatTest<"ngt", "!(a > b)">,
  FloatTest<"ge", "a >= b">, FloatTest<"nge", "!(a >= b)">,
  FloatTest<"eq", "a == b">, FloatTest<"neq", "!(a == b)">,
  FloatTest<"lg", "a < b || a > b">, FloatTest<"nlg", "!(a < b || a > b)">,
  FloatTest<"u", "unordered(a, b)">, FloatTest<"o", "!unordered(a, b)">
];
defvar ConstantFloatTests = [FloatTest<"f", "false">, FloatTest<"tru", "true">];

// cmpx also leaves only the lanes that pass active. From gfx10 that is all that it does.
multiclass FloatCompares<string test, string type, string operands, string holds> {
  def NAME # "_" # test # "_" # type : VectorOf<type, "flag: bool, " # operands, "flag = " # holds>;
  def NAME # "x_" # test # "_" # type : VectorOf<type, "flag?: bool, " # operands,
      "passes = " # holds # "; flag = passes; exec = ballot(passes && active)">;
}

foreach test = !listconcat(FloatTests, ConstantFloatTests) in {
  let Source = RDNA3Manual in
    foreach t = ["f16", "f32", "f64"] in
      defm v_cmp : FloatCompares<test.Name, t, "a b: T", test.Holds>;
  let Assumed = ["it differs from v_cmp only in the exceptions that it raises"] in
    foreach t = ["f32", "f64"] in
      defm v_cmps : FloatCompares<test.Name, t, "a b: T", test.Holds>;
}

foreach test = FloatTests in
  foreach t = ["f16", "f32"] in
    def "s_cmp_" # test.Name # "_" # t : ScalarOp<"a b: " # t, "scc = " # test.Holds> { let Source = RDNA4Manual; }

// b's bits are for a signalling NaN, a quiet NaN, and then the kinds of number from -inf up to +inf.
foreach pair = [["f16", "u16"], ["f32", "u32"], ["f64", "u32"]] in
  let Source = RDNA4Manual in
    defm v_cmp : FloatCompares<"class", pair[0], "a: T, b: " # pair[1], "u32(b)[class_number(a)]">;
