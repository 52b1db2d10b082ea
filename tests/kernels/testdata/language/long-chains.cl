/*!
[config]
name: long chains of else-if and of calls
dimensions: 1
global_size: 5 0 0

[test]
name: the first arm that holds is the only one to run
kernel_name: arms
arg_in: 0 buffer int[5] 0 1 79 80 500
arg_out: 0 buffer int[5] 1000 1001 1079 920 500

[test]
name: calls that are too deep to optimise one by one
kernel_name: calls
arg_in: 0 buffer int[5] 0 1 5 20 21
arg_out: 0 buffer int[5] 20 20 20 20 -1
!*/
#define ARM(n) if (x <= (n)) result += (n); else
#define TEN(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4) ARM(n + 5) ARM(n + 6) ARM(n + 7) ARM(n + 8) ARM(n + 9)

kernel void arms(global int *p) {
	int x = p[get_global_id(0)], result = 1000;
	TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) TEN(70) result -= x;
	p[get_global_id(0)] = result;
}

#define LINK(f, next) int f(int x) { int own[2] = {x, 1}; if (x == 20) return x; return next(own[0] + own[1]); }
#define FIVE(f, next) LINK(f##4, next) LINK(f##3, f##4) LINK(f##2, f##3) LINK(f##1, f##2) LINK(f, f##1)
int last(int x) { return x == 20 ? x : -1; }
FIVE(d, last) FIVE(c, d) FIVE(b, c) FIVE(a, b)

kernel void calls(global int *p) { p[get_global_id(0)] = a(p[get_global_id(0)]); }
