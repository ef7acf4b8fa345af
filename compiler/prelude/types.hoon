::  The types that the compiler puts in vases, as far as they can be read
::  without a compiler.
::
+|  %types
+$  vase  [p=type q=*]
+$  type
  $~  %noun
  $@  ?(%noun %void)
  $%  [%atom p=term q=(unit @)]
      [%cell p=type q=type]
      [%core p=type q=coil]
      [%face p=$@(term ^) q=type]
      [%fork p=(tree type)]
      [%hint p=^ q=type]
      [%hold p=type q=*]
  ==
::
::  A core's variance, its context as it was made, its battery and its chapters.
+$  coil  [p=* q=type r=(pair * (tree (pair term (pair * (tree (pair term *))))))]
::
::  The compiler expands !> and !< into these.
+$  abel  type
++  onan  |=(typed=vase typed)
++  levi  |=([need=type have=type] |(=(need have) ?=(%noun need)))
::
