// Code of many kinds, for any target.
extern int outside(int, const char *);
static int table[64];

unsigned gcd(unsigned a, unsigned b) {
  while (b) {
    unsigned rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

unsigned hash(const unsigned char *p, unsigned n) {
  unsigned h = 0x811c9dc5;
  while (n--)
    h = (h ^ *p++) * 16777619;
  return h;
}

void sort(short *a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = i; j && a[j - 1] > a[j]; j--) {
      short moved = a[j];
      a[j] = a[j - 1];
      a[j - 1] = moved;
    }
}

int choose(int k, int x) {
  switch (k) {
  case 0: return x + 7;
  case 1: return x * 9;
  case 2: return outside(x, "two");
  case 3: return x >> 3;
  case 4: return table[x & 63]++;
  case 5: return ~x;
  }
  return -1;
}
