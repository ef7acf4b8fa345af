::  Evaluate Church arithmetic n times, in an interpreter with closures and named variables.
=>  |%
    +$  term
      $~  [%num 0]
      $%  [%num n=@]
          [%var name=@tas]
          [%lam name=@tas body=term]
          [%app f=term x=term]
          [%add a=term b=term]
          [%let name=@tas is=term in=term]
      ==
    +$  value  $~([%num 0] $%([%num n=@] [%fun name=@tas body=term env=scope]))
    +$  scope  $@(~ [i=[name=@tas =value] t=scope])
    ++  run
      |=  [=term env=scope]
      ^-  (each value @tas)
      ?-    -.term
          %num  &+term
          %lam  &+[%fun name.term body.term env]
          %var
        |-  ^-  (each value @tas)
        ?~(env |+name.term ?:(=(name.term name.i.env) &+value.i.env $(env t.env)))
          %let  $(term [%app [%lam name.term in.term] is.term])
          %add
        =/  [a=(each value @tas) b=(each value @tas)]  [$(term a.term) $(term b.term)]
        ?.  &(?=([%& %num *] a) ?=([%& %num *] b))  |+%not-a-number
        &+[%num (add n.p.a n.p.b)]
          %app
        =/  f  $(term f.term)
        ?.  ?=([%& %fun *] f)  |+%not-a-function
        =/  x  $(term x.term)
        ?:  ?=(%| -.x)  x
        $(term body.p.f, env [[name.p.f p.x] env.p.f])
      ==
    ++  church
      |=  n=@
      ^-  term
      :+  %lam  %f
      :+  %lam  %x
      |-(^-(term ?:(=(0 n) var+%x [%app var+%f $(n (dec n))])))
    --
|=  n=@
=|  [i=@ sum=@]
|-  ^-  @
?:  =(i n)  sum
=/  program=term
  :^  %let  %three  (church 3)
  :^  %let  %seven  (church 7)
  [%app [%app [%app var+%seven var+%three] [%lam %n [%add var+%n num+i]]] num+1]
=/  result  (run program ~)
$(i +(i), sum ?>(?=([%& %num *] result) (add sum n.p.result)))
