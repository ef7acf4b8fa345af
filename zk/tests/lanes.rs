//! Vector arithmetic at each width, against the same on single words.

use fletch_zk::lanes::{Belts, Kernel, Lanes, MAX_WIDTH, Sum};
use fletch_zk::{Belt, Field, Vectors};

const P: u64 = Belt::MODULUS;
const EDGES: [u64; 10] = [0, 1, 2, (1 << 32) - 1, 1 << 32, 1 << 63, P - 2, P - 1, P, u64::MAX];

struct Check([[u64; MAX_WIDTH]; 6]);

fn lanes<L: Lanes>(vector: L) -> Vec<u64> {
    let mut words = vec![0; L::WIDTH];
    vector.store(&mut words);
    words
}

impl Kernel for Check {
    type Output = ();

    fn run<L: Lanes>(self) {
        let words = self.0;
        let (x, y) = (L::load(&words[0]), L::load(&words[1]));
        let agree = |vector: Belts<L>, single: &dyn Fn([Belt; 6]) -> Belt| {
            let mut found = vec![Belt::ZERO; L::WIDTH];
            vector.store(&mut found);
            for (lane, found) in found.into_iter().enumerate() {
                assert_eq!(found, single(words.map(|row| Belt::wrapping(row[lane]))), "{words:x?}");
            }
        };
        let [a, b, c, d, e, f] = words.map(|row| Belts::wrapping(L::load(&row)));
        agree(a + b, &|[a, b, ..]| a + b);
        agree(a - b, &|[a, b, ..]| a - b);
        agree(-a, &|[a, ..]| -a);
        agree(a * b, &|[a, b, ..]| a * b);
        agree(Belts::wrapping(x.mul_fold(y)), &|[a, b, ..]| a * b);
        agree(Belts::wrapping(x.fold(y)), &|[a, b, ..]| a + b * Belt::reduce(1 << 64));
        let sum = Sum::new(a).add_product(b, c).add_product(d, e).add_product(f, f);
        agree(sum.total(), &|[a, b, c, d, e, f]| a + b * c + d * e + f * f);

        let (first, second) = x.zip(y);
        let zipped: Vec<_> = (0..2 * L::WIDTH).map(|at| words[at % 2][at / 2]).collect();
        assert_eq!([lanes(first), lanes(second)].concat(), zipped);
        let (even, odd) = first.unzip(second);
        assert_eq!((lanes(even), lanes(odd)), (lanes(x), lanes(y)));

        let table = std::array::from_fn(|byte| !(byte as u8));
        assert_eq!(lanes(x.substitute(&table)), lanes(L::splat(u64::MAX).sub(x)));
        let small = words[1].map(|y| (y >> 44) * (y >> 32));
        assert_eq!(lanes(x.add_small_product(y.shr(44), y.shr(32))), lanes(x.add(L::load(&small))));
    }
}

#[test]
fn every_width_agrees_with_single_words() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || if rng.bool() { rng.u64(..) } else { EDGES[rng.usize(..EDGES.len())] };
    for _ in 0..2000 {
        let words = [(); 6].map(|()| [(); MAX_WIDTH].map(|()| word()));
        for vectors in [Vectors::Portable, Vectors::Avx2, Vectors::Avx512] {
            vectors.run(Check(words));
        }
    }
}
