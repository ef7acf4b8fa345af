//! Transforms and polynomial arithmetic, against Horner's rule.

use fastrand::Rng;
use fletch_zk::{Belt, Felt, Field, Tuning, Vectors, ntt, poly};

const VECTORS: [Vectors; 3] = [Vectors::Portable, Vectors::Avx2, Vectors::Avx512];

fn random<F: Field>(rng: &mut Rng, len: usize) -> Vec<F> {
    let belts = Vec::from_iter((0..len * F::DEGREE).map(|_| Belt::wrapping(rng.u64(..))));
    F::from_belts(&belts).to_vec()
}

fn point(offset: Belt, len: usize, at: usize) -> Belt {
    offset * Belt::root_of_unity(len as u64).unwrap().pow(&[at as u64])
}

#[test]
fn a_transform_gives_values_and_is_undone() {
    let mut rng = Rng::with_seed(1);
    for (bits, vectors) in (0..14).flat_map(|bits| VECTORS.map(|vectors| (bits, vectors))) {
        let len = 1 << bits;
        for terms in [0, 1, len / 8, len / 4, len / 2, rng.usize(..=len), len] {
            let (mut terms, offset) = (random(&mut rng, terms), random(&mut rng, 1)[0]);
            let (mut values, mut back) = (random(&mut rng, len), random(&mut rng, len));
            ntt::evaluate(vectors, &terms, offset, &mut values);
            for at in [0, rng.usize(..len), rng.usize(..len), len - 1] {
                assert_eq!(values[at], poly::value(&terms, point(offset, len, at)));
            }
            ntt::interpolate(vectors, &values, offset, &mut back);
            terms.resize(len, Belt::ZERO);
            assert_eq!(back, terms);
        }
    }
}

#[test]
fn columns_are_the_same_at_any_tuning() {
    let mut rng = Rng::with_seed(2);
    for (width, terms, len) in [(1, 1, 1), (3, 4, 4), (8, 5, 32), (21, 200, 4096)] {
        let columns = Vec::from_iter((0..width).map(|at| random(&mut rng, terms >> (at % 2))));
        let columns = Vec::from_iter(columns.iter().map(Vec::as_slice));
        for (vectors, threads) in VECTORS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let tuning = Tuning { vectors, threads };
            let [mut table, mut each] = [(); 2].map(|()| random(&mut rng, width * len));
            ntt::evaluate_as_columns(tuning, &columns, Belt::GENERATOR, &mut table);
            ntt::evaluate_each(tuning, &columns, Belt::GENERATOR, len, &mut each);
            assert!((0..table.len()).all(|at| table[at] == each[at % width * len + at / width]));
            let last = point(Belt::GENERATOR, len, len - 1);
            assert_eq!(table[table.len() - 1], poly::value(columns[width - 1], last));
        }
    }
}

#[test]
fn division_and_multiplication_agree_at_a_random_point() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let [a, b, x] =
            [rng.usize(1..200), rng.usize(1..100), 1].map(|len| random::<Felt>(&mut rng, len));
        let at = |polynomial: &[Felt]| poly::value(polynomial, x[0]);
        assert_eq!(at(&poly::multiply(Vectors::Avx512, &a, &b)), at(&a) * at(&b));
        let [quotient, rest] = poly::divide(Vectors::Avx512, &a, &b).unwrap();
        assert!(rest.len() < b.len());
        assert_eq!(at(&quotient) * at(&b) + at(&rest), at(&a));
        assert_eq!(a[0] * a[0].inverse().unwrap(), Felt::ONE);
    }
}
