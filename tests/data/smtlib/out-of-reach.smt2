; expect: infeasible
(declare-fun x () Real)
(declare-fun y () Real)
(assert (not (or (<= x 1) (>= x 2) (< y 1) (> y 3))))
(assert (> (+ (/ (sin x) y) (arctan2 y x) (log x)) 4))
(check-sat)
