::  Works out a sum, in whole numbers of any size.
::
::      fletch run examples/calculator.hoon --arg '"2 ^ 100 + 3 * (4 - 1)"'
::
|=  text=tape
|^  `@`(scan text sum)
::
+$  operator  $-([@ @] @)
++  sum      (knee *@ |.((chain ;~(pose (cold add lus) (cold sub hep)) product)))
++  product  (chain ;~(pose (cold mul tar) (cold div fas) (cold mod cen)) power)
++  factor   (ifix [(star ace) (star ace)] ;~(pose dem (ifix [pal par] sum)))
::
::  Powers group to the right.
++  power
  %+  knee  *@  |.
  %+  cook  |=([base=@ exponent=(unit @)] (pow base (fall exponent 1)))
  ;~(plug factor (punt ;~(pfix ket power)))
::
::  Operands with operators between them, which group to the left.
++  chain
  |*  [operators=rule operand=rule]
  %+  cook
    |=  [total=@ rest=(list [apply=operator value=@])]
    ^-  @
    ?~(rest total $(total (apply.i.rest total value.i.rest), rest t.rest))
  ;~(plug operand (star ;~(plug operators operand)))
--
