//! Random programs, as text. Most parts fit where they are put, and a few do not.

use std::fmt::Write;

use fastrand::Rng;

use super::molds::{Mold, NAMES, pick};

/// Forms that can give any mold, the goal. Each use has its own other mold X, names and wing.
///
/// | hole | stands for |
/// |---|---|
/// | `E`, `G`, `L` | an expression, the spec and a literal of the goal |
/// | `X`, `S`, `M` | the same of X |
/// | `N`, `O` | two names. `B` is as `E`, where `N` is an X |
/// | `W`, `V`, `Y`, `Z` | a wing in scope, an expression and the spec of its mold, and a part of it |
/// | `P`, `K` | a spec and a skin to test that wing for |
/// | `F`, `U`, `A` | a flag, an atom, and anything |
/// | `C` | the cases of a switch on the wing, and `D` all but the first |
const FORMS: &[&str] = &[
    "=/  N  X  B",
    "=/  N=S  X  B",
    "=/  N=S  X  B",
    "=|  N=S  B",
    "=|  N=S  B",
    "=;  N=S  B  X",
    "=+  ^=  N  X  B",
    "=-  E  A",
    "=+  ^=  [N O]  :-  X  A  B",
    "=/  [N=S O=*]  :_  A  X  B",
    "=+  ^=  N=[* O]  :-  A  A  E",
    "=*  N  M  B",
    "=*  N=S  M  B",
    "=*  other  X  =/  N  other  B",
    "=*  alias  W  ?:  ?=(P alias)  =+  alias  E  E",
    "=*  alias  W  =.  alias  V  E",
    "=.  W  V  E",
    "=:  W  V  W  V  ==  E",
    "=?  W  F  V  E",
    "=^  N  W  :-  X  V  B",
    "=^  N=S  W  :-  X  V  B",
    "=>  .  E",
    "=>  %=  .  W  A  ==  E",
    "=<  B  :_  .  ^=  N  X",
    "=~  :_  .  ^=  N  X  .  B  ==",
    "=/  O  [N=M 1]  =,  O  B",
    "=,  W  E",
    "?:  F  E  E",
    "?.  F  E  E",
    "?>  F  E",
    "?<  F  E",
    "?:  ?=(P W)  =+  Z  E  =+  Z  E",
    "?:  &(?=(P W) ?=(P W))  =+  W  E  =+  W  E",
    "?.  |(?=(P W) !?=(P W))  =+  W  E  =+  W  E",
    "?:  ?#(K W)  =+  Z  E  =+  Z  E",
    "?:  ?#(K W)  ?:  ?#(K W)  E  E  E",
    "?@  W  E  E",
    "?^  W  E  E",
    "?~  W  E  E",
    "?~  N=`(unit S)`[~ M]  E  =/  N  u.N  B",
    "?^  ;;(* M)  E  E",
    "?-  W  C  ==",
    "?-  W  C  ==",
    "?-  W  D  ==",
    "?+  W  E  D  ==",
    "^-  G  E",
    "^-  G  E",
    "=/  N  M  ::  a note\n  B",
    "^+  *G  E",
    "^.  |=(G +<)  E",
    "^~  E",
    "^~  =/  N  M  B",
    "^*  G",
    ";;  G  E",
    "%-  ^:  G  A",
    "!<  G  !>  E",
    ".^  G  A  ==",
    "~|  A  E",
    "~|  %note  E",
    "~_  leaf+\"note\"  E",
    "~&  A  E",
    "~?  >>  F  A  E",
    "~+  E",
    "~$  %count  E",
    "~=  A  E",
    "~!  A  E",
    "~>  %hint  E",
    "~>  %hint.M  E",
    "~<  %hint.[M W]  E",
    "!?  138  E",
    "!@  W  E  E",
    "!@  N.O  E  E",
    "!:  E",
    "!.  E",
    "%-  |=  N=S  B  X",
    "%.  X  |=  N=S  ^-  G  B",
    "%-  |:  N=M  B  X",
    "%-  ~/  %jet  |=  N=S  B  X",
    "%+  |=  [N=S O=*]  B  X  A",
    "%^  |=  [* N=S *]  B  A  X  A",
    "%:  |=  [N=S * * *]  B  X  A  A  A  ==",
    "%-  |~  N=S  B  X",
    "%-  ^|  |=  N=S  B  X",
    "%-  ^-  $-(S G)  |=  N=S  B  X",
    "%-  |*  N=S  B  X",
    "%-  |*  N=*  N  E",
    "%+  |*  [N=* O=*]  ?:  F  N  O  E  E",
    "%-  |*  N=S  =+  +<  B  ^-  S  X",
    "=/  O  |*  [N=S *]  =+  N  L  =+  (O M 1)  (O *S W)",
    "=/  O  |*  N=*  ?@  N  L  =+  -.N  L  (O W)",
    "=/  O  |*  N=*  ?:  ?=(P N)  L  L  (O W)",
    "=/  O  |*  N=*  ?:  ?#(K N)  L  L  (O W)",
    "=/  O  |*  N=(list)  ?~  N  L  $(N t.N)  (O `(list S)`~[M])",
    "%-  |*  N=$-(* *)  (N M)  |=  S  E",
    "=<  $  |.  E",
    "=<  $  |?  E",
    "=<  $  ^?  |.  E",
    "=<  $  ^&  |=  N=S  B",
    "|-  E",
    "|-  ^-  G  ?:  F  E  %=  $  W  V  ==",
    "=/  N=S  X  |-  ?:  F  B  $(N M)",
    "=/  N=S  X  |-  ^+  *G  ?:  F  B  %_  $  N  X  ==",
    "|^  ^-  G  O  ++  O  E  ++  other  A  --",
    "|^  (O M)  ++  O  |=  N=S  ^-  G  ?:  F  B  (O N)  --",
    "=<  O  |%  ++  O  ^~  other  ++  other  E  --",
    "=<  O  |%  +|  %one  ++  O  ^-  G  ?:  F  O  E  +|  %two  ++  other  A  --",
    "=<  O  |@  ++  O  E  ++  other  A  --",
    "=<  O  ~%  %core  +  ==  %hook  other  ==  |%  ++  O  E  ++  other  A  --",
    "=>  |%  +$  one  G  +$  two  [%two S]  --  ^-  one  E",
    "=>  |%  +$  one  $@(~ [S one])  --  =/  O  ^-  one  [M M ~]  ?~  O  E  =+  +.O  E",
    "=<  O  |%  +$  one  [%one S]  +$  two  [%two G]  ++  O  ?:  ?=(?(one two) W)  E  E  --",
    "=<  O  |%  +$  one  $~([%end ~] $%([%end ~] [%more S one]))  ++  O  =|  N=one  ?-(-.N %end L, %more L)  --",
    "=/  O  |$  [item]  [item item]  =<  -  *(O G)",
    "%~  arm  |_  N=S  ++  arm  B  ++  other  +<  --  X",
    "%~  arm  |_  N=S  +*  this  .  O  N  ++  arm  B  ++  other  this(N M)  --  X",
    "%*  arm  |_  N=S  ++  arm  B  --  N  X  ==",
    "=/  O  |_  S  ++  arm  L  --  =<  arm  ^+  O  |_  S  ++  arm  E  --",
    "=/  O  ^?  |%  ++  arm  *G  --  =<  arm  ^+  O  |%  ++  arm  E  --",
    "=<  -  :+  E  A  A",
    "=<  +>-  :^  A  A  E  A",
    "=<  +<  :*  A  E  A  ==",
    "=<  -  :~  E  A  ==",
    ";:  |=([G G] +<-)  E  E  E  ==",
    ";<  N=S  |*(mold |=([it=S go=$-(S G)] (go it)))  X  B",
    "%-  need  %-  some  E",
    "%+  snag  0  %-  limo  :~  E  E  ==",
    "%-  head  %+  turn  `(list S)`~[M]  |=  N=S  B",
    "%+  roll  `(list S)`~[M]  |=  [N=S sum=G]  B",
    "%+  ~(gut by *(map @ G))  U  E",
    "%+  fall  (~(get by (~(put by *(map S G)) M L)) M)  E",
];

const FLAG_FORMS: &[&str] = &[
    ".=  A  A",
    ".?  A",
    "?!  F",
    "?&  F  F  ==",
    "?|  F  F  F  ==",
    "?=(P W)",
    "?=(P W)",
    "?#(K W)",
    "?=  S  X",
    "%+  lth  U  U",
];

const ATOM_FORMS: &[&str] = &[
    ".+  U",
    "%+  add  U  U",
    "^~  %+  mul  U  3",
    "^~  %-  dec  U",
    "%-  mug  A",
    "%-  lent  \"a{<W>}\"",
];

/// Forms whose types the molds do not model.
const OTHER_FORMS: &[&str] = &[
    ".*  A  [0 1]",
    "^~  .*  M  [4 0 1]",
    "^~  .*  [M M]  [10 [2 0 3] 0 1]",
    "!=  A",
    "!>  A",
    "!,  *hoon  A",
    "!;  *type  A",
    "^:  S",
    "|*  N=S  A",
    "|_  N=S  ++  O  A  ++  other  A  --",
    "^|  M",
    "^&  M",
    "^?  M",
    "%=  W  +<  A  ==",
    "%=  W  -  A  +  A  ==",
    "%-  W  A",
    "%-  W  W",
    "|-  ?:  F  A  :-  A  $",
    "?:  F  A  A",
    "?:  ?=(P W)  W  [W W]",
    "?:  ?#(K W)  W  [W W]",
    "?>  ?=(P W)  .",
    "?<  ?=(P W)  W",
    "^=  K  W",
    "^=  ,  W",
    "%+  weld  `(list S)`~[M]  `(list S)`~",
    "%-  ~(put in *(set S))  X",
    ";~  pose  (just 'a')  (cold M ace)  ==",
    ";/  \"text\"",
    ";p(id \"{<W>}\"):\"a {<W>}\"",
    ";=  ;a;  ;*  ~  ;+  ;b;  ==",
    "[>W< <W>]",
    "Z",
    "Z",
    "..$",
    "..add",
    "^N",
    "N",
    "+<",
    "!!",
    "^-  Y  W",
    "^-  S  W",
    "^-  ?(S Y)  W",
    "^+  W  X",
    "^-  $-(S Y)  |=  Y  W",
    "^+  ^&(|=(Y 1))  |=(S 1)",
    "^+  ^&(|=(* 1))  ^&(|=(S 1))",
    "^+  ^?(|=(Y W))  ^|(|=(S W))",
    "^+  |*(N=Y N)  |*(N=S N)",
    "=/  O  ^&  |=(N=S 1)  [N.O +<.O +>.O]",
    "=/  O  ^|  |=(N=S 1)  [O(+< M) O(N W) +.O]",
    "=/  O  ?:  F  |=(S W)  |=(S M)  (O M)",
    "=/  O  ?:  F  |*(N=* N)  |=(* W)  (O M)",
    "=/  O  ?:  F  [N=M 1]  [N=W 2]  [N.O O(N 1)]",
    "=/  O  ?:  F  W  X  ?:  ?=(P O)  O  [O O]",
    "=/  O  ?:  F  W  X  ?:  ?#(K O)  O  [O O]",
    "=/  O  ?:  F  W  X  (|*(Y +<) O)",
    "?:  ?=(S W)  W  [W W]",
    "?:  ?=(?(S P) W)  W  [W W]",
    "?:  ?#(noun W)  W  [W W]",
    "?:  ?#([*S K] W)  W  [W W]",
    "?:  ?#(*Y W)  W  [W W]",
    "?:  ?=(P W)  ?:  ?=(P W)  W  W  ?:  ?=(P W)  W  W",
    "(|*(N=Y [N +<]) W)",
    "(|*(S +<) W)",
    "(|*(N=?(S Y) +<) W)",
    "(|*([N=* O=S] +<(N O)) W M)",
    "(|*(N=* =.(N M N)) W)",
    "(|*(N=* ^+(N W)) W)",
    "(|*(N=* !>(N)) W)",
    "(|*(N=* !@(O.N 1 2)) W)",
    "(|*(N=* =*(O N ?@(O 1 -.O))) W)",
    "(|*(N=* =,(N O)) W)",
    "(|*(N=* ?-(N P 1, * N)) W)",
    "(|*(N=* |=(O=_N [N O])) W)",
    "=,  [N=M O=W]  [N O ^N]",
    "=,  W  =,  [N=M 1]  [N O Z]",
    "=*  other  W  [Z other(- 1) ..other]",
    "=>  |%  ++  one  W  --  =*  two  one  [two ..two two(+ +)]",
    "^~  W",
    "^~  [M W]",
    "^~  =.  W  V  W",
    "^~  ?:  F  M  A",
    "^~  (|=(N=S [N N]) M)",
    "^~  =>  [N=%1 W]  [N .?(+) =(N %1) +(N)]",
    "=>  [N=%5 |=(O=@ +(O))]  ^~  (+ N)",
    "|%  ++  one  M  ++  two  ^~  [one ^~(one) ..one]  --",
    "|%  ++  one  |=(N=S N)  ++  two  ^~  (one M)  ++  three  !>  two  --",
    "|_  N=S  ++  one  ^~  N  ++  two  ^~  ~(one . M)  ++  three  .^(S M)  --",
    "|@  ++  one  ^~  two  ++  two  A  --",
];

pub struct Programs {
    pub rng: Rng,
    /// The names in scope, innermost last.
    pub scope: Vec<(&'static str, Mold)>,
}

impl Programs {
    /// An expression in tall form that probably has the mold `goal`.
    pub fn expression(&mut self, goal: &Mold, depth: u32) -> String {
        if self.rng.u8(..100) == 0 {
            return Mold::random(&mut self.rng, 1).literal(&mut self.rng);
        }
        if depth == 0 || self.rng.u8(..6) == 0 {
            let fitting = self.wings().into_iter().filter(|it| it.1 == *goal || *goal == Mold::Any);
            let wing =
                self.rng.choice(fitting.collect::<Vec<_>>()).filter(|_| self.rng.u8(..4) > 0);
            return wing.map_or_else(|| goal.literal(&mut self.rng), |wing| wing.0);
        }
        let forms = match goal {
            Mold::Any if self.rng.u8(..4) > 0 => OTHER_FORMS,
            _ if self.rng.bool() => FORMS,
            Mold::Flag => FLAG_FORMS,
            Mold::Atom("") => ATOM_FORMS,
            Mold::Pair(head, tail) => {
                return format!(
                    ":-  {}  {}",
                    self.expression(head, depth - 1),
                    self.expression(tail, depth - 1)
                );
            }
            _ => FORMS,
        };
        let form = pick(&mut self.rng, forms);
        self.fill(form, goal, depth - 1)
    }

    fn fill(&mut self, form: &str, goal: &Mold, depth: u32) -> String {
        let other = Mold::random(&mut self.rng, 2);
        let names = self.rng.choose_multiple(NAMES, 2);
        let (wing, its_mold) = self.rng.choice(self.wings()).unwrap_or(("+".into(), Mold::Any));
        let mut text = String::new();
        for hole in form.chars() {
            let rng = &mut self.rng;
            text += &match hole {
                'E' => self.expression(goal, depth),
                'G' => goal.spec(rng),
                'L' => goal.literal(rng),
                'X' => self.expression(&other, depth),
                'S' => other.spec(rng),
                'M' => other.literal(rng),
                'N' => names[0].into(),
                'O' => names[1].into(),
                'B' => {
                    self.scope.push((names[0], other.clone()));
                    let body = self.expression(goal, depth);
                    self.scope.pop();
                    body
                }
                'W' => wing.clone(),
                'Y' => its_mold.spec(rng),
                'V' => self.expression(&its_mold, depth),
                'Z' if rng.bool() => wing.clone(),
                'Z' => format!(
                    "{}.{wing}",
                    pick(rng, &["-", "+", "+<", "+>", ",", "i", "t", "u", "a", "^a", "$", "&2"])
                ),
                'P' | 'K' => its_mold.pattern(rng, hole == 'K'),
                'F' => self.expression(&Mold::Flag, depth.max(1) - u32::from(goal == &Mold::Flag)),
                'U' => self.expression(&Mold::Atom(""), depth),
                'A' => self.expression(&Mold::Any, depth),
                'C' | 'D' => self.cases(&its_mold, usize::from(hole == 'D'), goal, depth),
                _ => hole.into(),
            };
        }
        text
    }

    fn cases(&mut self, mold: &Mold, skipped: usize, goal: &Mold, depth: u32) -> String {
        let patterns = match mold {
            Mold::Union(_, options) => (options.iter())
                .map(|option| match option {
                    Mold::Pair(head, _) if matches!(**head, Mold::Pair(..)) => "[^ *]".into(),
                    Mold::Pair(head, _) if matches!(**head, Mold::Tag(_) | Mold::Atom(_)) => {
                        format!("[{} *]", head.spec(&mut self.rng))
                    }
                    Mold::Pair(..) => "^".into(),
                    _ => option.spec(&mut self.rng),
                })
                .collect(),
            Mold::Flag => vec!["%&".into(), "%|".into()],
            _ => vec![mold.pattern(&mut self.rng, false), "*".into()],
        };
        let mut text = String::new();
        for pattern in &patterns[skipped..] {
            write!(text, "{pattern}  {}  ", self.expression(goal, depth)).unwrap();
        }
        text.trim_end().into()
    }

    fn wings(&self) -> Vec<(String, Mold)> {
        let mut wings = Vec::new();
        for (at, (name, mold)) in self.scope.iter().enumerate() {
            let shadows = self.scope[at + 1..].iter().filter(|it| it.0 == *name).count();
            mold.wings("^".repeat(shadows) + name, &mut wings);
        }
        wings
    }
}
