//! The Baillie-PSW primality test, with further rounds of Miller-Rabin.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// Miller-Rabin with these bases alone decides every number below 3 × 10^24.
const BASES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const MAX_BITS_DECIDED_BY_BASES: u64 = 81;

pub fn is_probably_prime(number: &BigInt, extra_rounds: usize) -> bool {
    if *number < BigInt::from(2) {
        return false;
    }
    if let Some(&factor) = BASES.iter().find(|&&base| (number % base).is_zero()) {
        return *number == factor.into();
    }
    if number.bits() <= MAX_BITS_DECIDED_BY_BASES {
        return BASES.into_iter().all(|base| passes_miller_rabin(number, &base.into()));
    }
    // Further bases depend on the number, so that none can be built to pass a fixed list.
    let get_next_base = |base: &BigInt| Some(base * base % (number - 3) + 2);
    let further_bases = std::iter::successors(Some(number.sqrt() + 1), get_next_base);
    let mut bases = std::iter::once(2.into()).chain(further_bases.take(extra_rounds));
    bases.all(|base| passes_miller_rabin(number, &base)) && passes_lucas(number)
}

fn passes_miller_rabin(number: &BigInt, base: &BigInt) -> bool {
    let minus_one: BigInt = number - 1;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let first = base.modpow(&(&minus_one >> twos), number);
    let powers = std::iter::successors(Some(first.clone()), |it| Some(it * it % number));
    first.is_one() || powers.take(twos as usize).any(|power| power == minus_one)
}

/// The extra strong Lucas test of a large odd `number`, with Q = 1 and the least P for which
/// P² - 4 has the Jacobi symbol -1.
fn passes_lucas(number: &BigInt) -> bool {
    // A square has no such P.
    if number.sqrt().pow(2) == *number {
        return false;
    }
    let mut p = 3_u64;
    loop {
        match compute_jacobi_symbol((p * p - 4).into(), number.clone()) {
            -1 => break,
            0 => return false,
            _ => p += 1,
        }
    }
    let plus_one: BigInt = number + 1;
    let twos = plus_one.trailing_zeros().unwrap_or(0);
    let odd_part = plus_one >> twos;
    let double_index = |term: &BigInt| (term * term - 2_u8).mod_floor(number);
    // V(k) and V(k + 1) of the Lucas sequence, as k takes on the bits of `odd_part`.
    let (mut term, mut next_term) = (BigInt::from(2), BigInt::from(p));
    for bit in (0..odd_part.bits()).rev() {
        let middle = (&term * &next_term - p).mod_floor(number);
        (term, next_term) = match odd_part.bit(bit) {
            true => (middle, double_index(&next_term)),
            false => (double_index(&term), middle),
        };
    }
    // U(k) is a multiple of `number` exactly when P·V(k) - 2·V(k + 1) is.
    let is_u_zero = (&term * p - next_term * 2_u8).is_multiple_of(number);
    if is_u_zero && (term == 2.into() || term == number - 2) {
        return true;
    }
    let doubled_terms = std::iter::successors(Some(term), |term| Some(double_index(term)));
    doubled_terms.take(twos as usize - 1).any(|term| term.is_zero())
}

/// `modulus` is odd and positive.
fn compute_jacobi_symbol(mut value: BigInt, mut modulus: BigInt) -> i8 {
    let mut symbol = 1;
    value %= &modulus;
    while let Some(twos) = value.trailing_zeros() {
        value >>= twos;
        // (2 / modulus) is -1 for 3 and 5 modulo 8; reciprocity negates when both are 3 modulo 4.
        let negates_for_twos = twos % 2 == 1 && modulus.bit(1) != modulus.bit(2);
        if negates_for_twos != (value.bit(1) && modulus.bit(1)) {
            symbol = -symbol;
        }
        (value, modulus) = (modulus % &value, value);
    }
    if modulus.is_one() { symbol } else { 0 }
}
