//! Arithmetic, with C's conversions.

use super::value::{Number, Scalar};
use crate::dwarf::model::{Shape, Type, Types};
use crate::error::{Result, refuse};

/// Of two operands, each is converted to whichever type comes later here.
const RANKS: [Type; 6] =
    [Type::INT, Type::UNSIGNED, Type::LONG_LONG, Type::UNSIGNED_LONG_LONG, Type::FLOAT, Type::DOUBLE];

/// A type's place in [`RANKS`], once it has been promoted. An address counts as unsigned.
fn rank(of: Type, types: &Types) -> usize {
    let promoted = match types.shape(of) {
        Shape::Integer { size: ..4, .. } | Shape::Integer { size: 4, is_signed: true, .. } => Type::INT,
        Shape::Integer { size: 5.., is_signed: true, .. } => Type::LONG_LONG,
        Shape::Integer { size: 5.., .. } => Type::UNSIGNED_LONG_LONG,
        Shape::Float { size: 4 } => Type::FLOAT,
        Shape::Float { .. } => Type::DOUBLE,
        _ => Type::UNSIGNED,
    };
    RANKS.iter().position(|known| *known == promoted).unwrap_or(0)
}

/// The type in which two scalars meet.
pub fn common_type(left: Type, right: Type, types: &Types) -> Type {
    RANKS[rank(left, types).max(rank(right, types))]
}

pub fn convert(scalar: Scalar, to: Type, types: &Types) -> Result<Scalar> {
    match scalar.converted(to, types) {
        Some(converted) => Ok(converted),
        None => refuse!("a value of type {} cannot be made a {}", types.name(scalar.of_type), types.name(to)),
    }
}

pub fn target_of(pointer: Type, types: &Types) -> Option<Type> {
    match types.shape(pointer) {
        Shape::Pointer(target) => Some(target),
        _ => None,
    }
}

pub fn size_of(of: Type, types: &Types) -> Result<u32> {
    match types.size(of) {
        Some(size) => Ok(size),
        None => refuse!("the size of {} is not known", types.name(of)),
    }
}

/// `-`, `+`, `~` or `!`.
pub fn unary(sign: &str, operand: Scalar, types: &Types) -> Result<Scalar> {
    let of_type = common_type(operand.of_type, Type::INT, types);
    let number = match (sign, operand.number) {
        ("!", number) => return Ok(Scalar::truth(!number.is_true())),
        ("-", Number::Integer(integer)) => Number::Integer(-integer),
        ("-", Number::Float(float)) => Number::Float(-float),
        ("~", Number::Integer(integer)) => Number::Integer(!integer),
        ("+", number) => number,
        _ => refuse!("'{sign}' needs an integer"),
    };
    convert(Scalar { of_type, number }, of_type, types)
}

/// Any but `&&` and `||`.
pub fn binary(sign: &str, left: Scalar, right: Scalar, types: &Types) -> Result<Scalar> {
    match (sign, target_of(left.of_type, types), target_of(right.of_type, types)) {
        ("-", Some(target), Some(_)) => return distance(left, right, size_of(target, types)?),
        ("+", Some(_), Some(_)) | ("-", None, Some(_)) => {
            refuse!("'{sign}' cannot be used with a pointer after it here")
        }
        ("+" | "-", Some(target), None) => return moved(left, sign, right, size_of(target, types)?, types),
        ("+", None, Some(target)) => return moved(right, sign, left, size_of(target, types)?, types),
        ("<<" | ">>", ..) => return shifted(sign, left, right, types),
        _ => {}
    }
    let of_type = common_type(left.of_type, right.of_type, types);
    let (left, right) = (convert(left, of_type, types)?.number, convert(right, of_type, types)?.number);
    let number = match (comparison(sign, left, right), left, right) {
        (Some(is_true), ..) => return Ok(Scalar::truth(is_true)),
        (None, Number::Integer(left), Number::Integer(right)) => Number::Integer(of_integers(sign, left, right)?),
        (None, ..) => Number::Float(of_floats(sign, left.as_float(), right.as_float())?),
    };
    convert(Scalar { of_type, number }, of_type, types)
}

fn comparison(sign: &str, left: Number, right: Number) -> Option<bool> {
    Some(match sign {
        "==" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        ">=" => left >= right,
        _ => return None,
    })
}

fn of_integers(sign: &str, left: i128, right: i128) -> Result<i128> {
    Ok(match sign {
        "/" | "%" if right == 0 => refuse!("division by zero"),
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left / right,
        "%" => left % right,
        "&" => left & right,
        "|" => left | right,
        _ => left ^ right,
    })
}

fn of_floats(sign: &str, left: f64, right: f64) -> Result<f64> {
    Ok(match sign {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => refuse!("'{sign}' needs integers"),
    })
}

fn shifted(sign: &str, left: Scalar, right: Scalar, types: &Types) -> Result<Scalar> {
    let (Number::Integer(integer), Number::Integer(places)) = (left.number, right.number) else {
        refuse!("'{sign}' needs integers");
    };
    let of_type = common_type(left.of_type, Type::INT, types);
    let width = 8 * size_of(of_type, types)?;
    if !(0..width.into()).contains(&places) {
        refuse!("C gives no meaning to a shift of {width} bits by {places}");
    }
    let result = if sign == "<<" { integer << places } else { integer >> places };
    convert(Scalar::integer(of_type, result), of_type, types)
}

fn moved(pointer: Scalar, sign: &str, count: Scalar, size: u32, types: &Types) -> Result<Scalar> {
    let Number::Integer(count) = count.number else { refuse!("only an integer can be added to a pointer") };
    let address = of_integers(sign, pointer.number.as_integer(), count * i128::from(size))?;
    convert(Scalar::integer(pointer.of_type, address), pointer.of_type, types)
}

fn distance(left: Scalar, right: Scalar, size: u32) -> Result<Scalar> {
    let bytes = (left.number.as_integer() - right.number.as_integer()) as i32;
    Ok(Scalar::integer(Type::INT, of_integers("/", bytes.into(), size.into())?))
}
