g3 1 1 0	# problem unknown
 5 3 1 1 1 	# vars, constraints, objectives, ranges, eqns
 2 1 0 0 0 0	# nonlinear constrs, objs; ccons: lin, nonlin, nd, nzlb
 0 0	# network constraints: nonlinear, linear
 3 4 3 	# nonlinear vars in constraints, objectives, both
 0 0 0 1	# linear network variables; functions; arith, flags
 1 0 1 0 0 	# discrete variables: binary, integer, nonlinear (b,c,o)
 7 5 	# nonzeros in Jacobian, obj. gradient
 5 4	# max name lengths: constraints, variables
 1 0 0 0 1	# common exprs: b,c,o,c1,o1
S0 1 priority
2 2
V5 0 0	#nl(e)
o2	#*
o41	#sin
v0	#x[1]
v2	#k
C0	#ring
o0	#+
o5	#^
v0	#x[1]
n2
o5	#^
v1	#x[2]
n2
C1	#level
o0	#+
v5	#nl(e)
o15	# abs
v1	#x[2]
C2	#link
n0
V6 1 4	#e
1 2
v5	#nl(e)
O0 0	#cost
o0	#+
o5	#^
v6	#e
n2
o35	# if
o23	# le
n1
v0	#x[1]
v3	#y
o44	#exp
o2	#*
n-1
v3	#y
x2	# initial guess
0 0.5	#x[1]
1 0.5	#x[2]
r	#3 ranges (rhs's)
0 1 4	#ring
4 0.5	#level
1 0	#link
b	#5 bounds (on variables)
0 -2 3	#x[1]
0 -2 3	#x[2]
0 1 4	#k
2 0	#y
0 0 1	#b
k4	#intermediate Jacobian column lengths
2
4
5
6
J0 2	#ring
0 0
1 0
J1 3	#level
0 0
1 2
2 0
J2 2	#link
3 1
4 -5
G0 5	#cost
0 0
1 0
2 -1
3 0
4 3
