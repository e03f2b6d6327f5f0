//! Exact numbers whose denominator is a power of two: the values of games in which neither player wants to move.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use num_bigint::{BigInt, Sign};

use crate::Error;

/// `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dyadic {
    numerator: BigInt,
    exponent: u64,
}

impl Dyadic {
    pub(crate) fn new(numerator: BigInt, exponent: u64) -> Self {
        let spare = numerator.trailing_zeros().unwrap_or(exponent).min(exponent);
        Self { numerator: numerator >> spare, exponent: exponent - spare }
    }

    pub(crate) fn whole(number: i64) -> Self {
        Self::new(number.into(), 0)
    }

    /// How it compares with zero.
    pub(crate) fn sign(&self) -> Ordering {
        self.numerator.sign().cmp(&Sign::NoSign)
    }

    /// Its numerator over a denominator that is no smaller than its own.
    fn numerator_over(&self, exponent: u64) -> BigInt {
        &self.numerator << (exponent - self.exponent)
    }

    pub(crate) fn doubled(&self, times: u64) -> Self {
        Self::new(&self.numerator << times, self.exponent)
    }

    /// How many doublings make it at least 1 in size. It must not be zero.
    pub(crate) fn doublings_to_one(&self) -> u64 {
        (self.exponent + 1).saturating_sub(self.numerator.bits())
    }

    /// The number with the smallest denominator, and then the smallest size, strictly between two bounds.
    /// `None` if `low` is not below `high`.
    pub(crate) fn simplest_between(low: Option<&Self>, high: Option<&Self>) -> Option<Self> {
        let fits = |number: &Self| low.is_none_or(|low| low < number) && high.is_none_or(|high| number < high);
        if fits(&Self::default()) {
            return Some(Self::default());
        }
        let Some(low) = low.filter(|low| low.sign().is_ge()) else {
            let mirrored = Self::simplest_between(high.map(Neg::neg).as_ref(), low.map(Neg::neg).as_ref());
            return mirrored.map(|number| -&number);
        };
        let finest = low.exponent.max(high.map_or(0, |high| high.exponent)) + 1;
        let next_above = |exponent: u64| Self::new(((&low.numerator << exponent) >> low.exponent) + 1, exponent);
        (0..=finest).map(next_above).find(fits)
    }

    pub(crate) fn approximately(&self) -> f64 {
        let dropped = self.numerator.bits().saturating_sub(62);
        let leading = i64::try_from(&self.numerator >> dropped).unwrap_or(0);
        leading as f64 * (dropped as f64 - self.exponent as f64).exp2()
    }

    /// Exact while that fits a line.
    pub(crate) fn brief(&self) -> String {
        let size = self.approximately();
        if self.exponent <= 20 {
            self.to_string()
        } else if self.numerator.bits() <= 20 {
            format!("{}/2^{}", self.numerator, self.exponent)
        } else if size.abs() >= 1e-4 {
            format!("≈ {size:.6}")
        } else {
            format!("≈ {}1/2^{}", if self.sign().is_lt() { "-" } else { "" }, self.doublings_to_one())
        }
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.numerator_over(exponent) + other.numerator_over(exponent), exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self + &-other
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        (self - other).sign()
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `-3`, `5/8`.
impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, BigInt::from(1) << exponent),
        }
    }
}

impl FromStr for Dyadic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let parts = above.trim().parse::<BigInt>().ok().zip(below.trim().parse::<num_bigint::BigUint>().ok());
        match parts {
            Some((numerator, denominator)) if denominator.count_ones() == 1 => {
                Ok(Self::new(numerator, denominator.bits() - 1))
            }
            _ => Err(Error::new("a game's number is whole, or a fraction over a power of two such as 3/4")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simplest_number_lies_strictly_between() {
        for (low, high, simplest) in [
            ("", "", "0"),
            ("0", "", "1"),
            ("", "-5/2", "-3"),
            ("-1", "3", "0"),
            ("1/2", "1", "3/4"),
            ("-3/8", "-1/4", "-5/16"),
            ("1/4", "7/2", "1"),
        ] {
            let found = Dyadic::simplest_between(low.parse().ok().as_ref(), high.parse().ok().as_ref());
            assert_eq!(found.unwrap().to_string(), simplest);
        }
        assert_eq!(Dyadic::simplest_between(Some(&Dyadic::whole(0)), Some(&Dyadic::whole(0))), None);
        assert_eq!(Dyadic::new((-3).into(), 5000).brief(), "-3/2^5000");
    }
}
