// What a generated kernel needs to run as a C program. It reads the sums and the memory from its
// standard input, launches the kernel LAUNCHES times, and writes the sums to its standard output.
long read(int, void *, unsigned long), write(int, const void *, unsigned long);

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __int128 wide;

#define VECTOR(T, n, room) typedef struct { _Alignas(room * sizeof(T)) T s[room]; } T##n;
#define VECTORS(T) VECTOR(T, 2, 2) VECTOR(T, 3, 4) VECTOR(T, 4, 4) VECTOR(T, 8, 8) VECTOR(T, 16, 16)
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(long) VECTORS(ulong)

#define kernel
#define private
#define local
#define global
#define constant const
#define get_global_id(d) item
#define get_local_id(d) (item % GROUP_SIZE)

// The last argument of each is an expression of the variable "lane".
#define AT(i, ...) ({ int outer = i; ({ int lane = outer; __VA_ARGS__; }); })
#define GATHER(T, n, ...) ({ T all = {{0}}; for (int lane = 0; lane < n; lane++) all.s[lane] = __VA_ARGS__; all; })
#define NEGATIVE_LANES(n, ...) ({ int count = 0; for (int lane = 0; lane < n; lane++) count += (__VA_ARGS__) < 0; count; })

#define SCATTER(T, to, lanes, n, ...) \
	({ __auto_type from = __VA_ARGS__; T *into = &to; for (int i = 0; i < n; i++) into->s[lanes[i]] = from.s[i]; })
#define SATURATE(T, ...) ((T)saturate(__VA_ARGS__, 8 * sizeof(T) - ((T)-1 < 0), (T)-1 < 0))

static wide least(wide a, wide b) { return a < b ? a : b; }
static wide most(wide a, wide b) { return a > b ? a : b; }
static wide magnitude(wide a) { return most(a, -a); }
static wide saturate(wide x, int bits, int is_signed) { return most(least(x, ((wide)1 << bits) - 1), is_signed ? -((wide)1 << bits) : 0); }
static ulong blend(ulong a, ulong b, ulong mask) { return (a & ~mask) | (b & mask); }
static int leading_zeros(ulong x, int bits) { return x ? __builtin_clzl(x) - 64 + bits : bits; }
static ulong rotate_left(ulong x, int by, int bits) { return by ? x << by | x >> (bits - by) : x; }
static uint float_bits(float x) { return (union { float f; uint bits; }){x}.bits; }

static ulong item;
void entry(uint *sums, uchar *memory);

int main(void) {
	static uint sums[ITEMS];
	static _Alignas(128) uchar memory[ITEMS * MEMORY_BYTES];
	if (read(0, sums, sizeof sums) != sizeof sums) return 1;
	for (long done = 0, got; done < sizeof memory; done += got)
		if ((got = read(0, memory + done, sizeof memory - done)) <= 0) return 1;
	for (int launch = 0; launch < LAUNCHES; launch++)
		for (item = 0; item < ITEMS; item++) entry(sums, memory);
	return write(1, sums, sizeof sums) != sizeof sums;
}
