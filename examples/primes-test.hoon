::  Tests of primes.hoon:  fletch test examples
::
/=  *       /common/test
/=  primes  /primes
|%
++  test-the-first-few
  (expect-eq !>(`(list @)`~[2 3 5 7]) !>((primes 10)))
::
++  test-none-below-two
  %+  weld
    (category "zero" (expect !>(=(~ (primes 0)))))
  (category "one" (expect !>(=(~ (primes 1)))))
::
++  test-how-many-below-a-thousand
  (expect-eq !>(168) !>((lent (primes 1.000))))
::
++  test-there-is-no-fifth-below-ten
  (expect-fail |.((snag 4 (primes 10))) ~)
--
