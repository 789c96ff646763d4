// Counts the steps that each number takes to reach 1, by Collatz's rule.
kernel void collatz(global const unsigned *numbers, global unsigned *steps, unsigned count) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  if (i >= count)
    return;
  unsigned taken = 0;
  for (unsigned n = numbers[i]; n > 1; taken++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  steps[i] = taken;
}
