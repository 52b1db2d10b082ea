// The C library's long double functions, which cgo cannot call directly.

typedef struct {
  const char *name;
  void *function;
} reference;

typedef struct {
  double high, low;
  int exponent;
} exact;

extern const reference *const references;
extern const int reference_count;

exact evaluate(reference r, double x, double y);
