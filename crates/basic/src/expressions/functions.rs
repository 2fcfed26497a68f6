//! The built-in functions: which is which, and those of arithmetic.

use syracuse_riscos::basic::token;

use super::{
    Compiler, array_functions, calls, factor, integer, integer_factor, operators, system_functions, text_functions,
};
use crate::cost;
use crate::fault::{self, Result};
use crate::number::{self, Real, Seed};
use crate::runtime::{Interpreter, Run, Value, workspace};

/// What follows a token that has been passed.
pub fn function(c: &mut Compiler, token: u8) -> Result {
    c.charge(cost::FUNCTION);
    if let Some(run) = of_a_number(token) {
        factor(c)?;
        c.run(run);
        return Ok(());
    }
    match token {
        token::TRUE => c.push(true),
        token::FALSE => c.push(false),
        token::PI => c.push(Real::PI),
        token::NOT => {
            integer_factor(c)?;
            c.run(|basic| basic.pop_integer().map(|integer| basic.push(!integer)));
            c.note_integer();
        }
        token::RND => random(c)?,
        token::FN => calls::call(c, token::FN)?,
        token::DIM => array_functions::dimensions(c)?,
        token::MOD => array_functions::modulus(c)?,
        token::FUNCTION if c.eat_adjoining(&[token::function::SUM]) => array_functions::sum(c)?,
        _ => {
            if !(text_functions::function(c, token)? || system_functions::function(c, token)?) {
                return Err(fault::UNKNOWN_VARIABLE);
            }
        }
    }
    Ok(())
}

fn of_a_number(token: u8) -> Option<Run> {
    Some(match token {
        token::ABS => absolute,
        token::SGN => sign,
        token::INT => floor,
        token::SQR => |basic| of_a_real(basic, cost::SQUARE_ROOT, Real::sqrt),
        token::SIN => |basic| of_a_real(basic, cost::SINE, Real::sin),
        token::COS => |basic| of_a_real(basic, cost::SINE, Real::cos),
        token::TAN => |basic| of_a_real(basic, cost::TANGENT, Real::tan),
        token::ASN => |basic| of_a_real(basic, cost::ARC_SINE, Real::asin),
        token::ACS => |basic| of_a_real(basic, cost::ARC_SINE, Real::acos),
        token::ATN => |basic| of_a_real(basic, cost::ARC_TANGENT, Real::atan),
        token::LN => |basic| of_a_real(basic, cost::LOGARITHM, Real::ln),
        token::LOG => |basic| of_a_real(basic, cost::LOGARITHM + cost::REAL_MULTIPLY, Real::log),
        token::EXP => |basic| of_a_real(basic, cost::EXPONENTIAL, Real::exp),
        token::DEG => |basic| of_a_real(basic, cost::REAL_MULTIPLY, Real::to_degrees),
        token::RAD => |basic| of_a_real(basic, cost::REAL_MULTIPLY, Real::to_radians),
        _ => return None,
    })
}

fn of_a_real(basic: &mut Interpreter, cost: u32, function: fn(Real) -> number::Result<Real>) -> Result {
    // On RISC OS these routines crowd one another out of an ARM3's cache.
    basic.charge(if basic.has_cache() { cost + cost / 3 } else { cost });
    let real = basic.pop_real()?;
    basic.push(function(real)?);
    Ok(())
}

fn signum(value: &Value) -> Result<i32> {
    match value {
        Value::Integer(integer) => Ok(integer.signum()),
        Value::Real(real) => Ok(real.signum()),
        Value::Text(_) | Value::Place(_) => Err(fault::NUMBER_NEEDED),
    }
}

fn absolute(basic: &mut Interpreter) -> Result {
    if signum(basic.operand(0)?)? < 0 { operators::negate(basic) } else { Ok(()) }
}

fn sign(basic: &mut Interpreter) -> Result {
    let value = basic.pop()?;
    basic.push(signum(&value)?);
    Ok(())
}

fn floor(basic: &mut Interpreter) -> Result {
    if let Value::Integer(_) = basic.operand(0)? {
        return Ok(());
    }
    basic.charge(cost::CONVERSION);
    let real = basic.pop_real()?;
    basic.push(real.floor()?);
    Ok(())
}

fn random(c: &mut Compiler) -> Result {
    if !c.eat_adjoining(b"(") {
        c.run(|basic| from_seed(basic, |seed| seed.integer().into()));
        return Ok(());
    }
    c.charge(cost::RANDOM);
    integer(c)?;
    c.closing_bracket()?;
    c.run(|basic| {
        let argument = basic.pop_integer()?;
        from_seed(basic, |seed| seed.with_argument(argument).into())
    });
    Ok(())
}

fn from_seed(basic: &mut Interpreter, draw: impl Fn(&mut Seed) -> Value) -> Result {
    let mut seed = Seed(basic.read(workspace::SEED)?);
    basic.push(draw(&mut seed));
    basic.write(workspace::SEED, &seed.0)
}
