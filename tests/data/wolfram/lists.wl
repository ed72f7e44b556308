(* expect: feasible 0.5 *)
rotation[t_] := {{Cos[t], -Sin[t]}, {Sin[t], Cos[t]}};
{reach, gap} = {3/2, 5.`20*^-1};
tip = Module[{arm = {1, 0}}, rotation[a].arm + rotation[a + b].arm];
fib[0] = 0; fib[1] = 1; fib[n_Integer] := fib[n] = fib[n - 1] + fib[n - 2];
cost = Piecewise[{{x^2, x < 0}}, Boole[x > 1] + x] /. x -> s;
limits = (-Pi <= # <= Pi &) /@ {a, b};
{best, rules} = Quiet@NMinimize[{cost + gap Product[i/fib[i + 1], {i, 3}], Norm[tip] >= reach,
    Flatten[{limits, {Transpose[{tip, {1, 2}}][[1, 1]] > 0 || ! (s != 1)}}], -1 <= s <= 2},
   {a, b, {s, 0.5}}] // Chop;
