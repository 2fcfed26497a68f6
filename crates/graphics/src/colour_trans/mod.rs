//! ColourTrans: the nearest that a mode and its palette can come to a colour.

mod calibration;
mod matching;
mod models;
mod tables;

use ciborium::Value;
use syracuse_kernel::{Calls, Error, Migration, Module, Os, Result};
use syracuse_riscos::swi;

use self::matching::Purpose::{Gcol, GcolForMode, Pixel, PixelForMode, SetGraphics, SetText};
use self::matching::{furthest, nearest};
use crate::palette::ColourTrans;
use crate::services::{Service, register_vectored};

const COLOUR_VECTOR: u32 = 0x22;

const SERVICES: &[(u32, Service)] = &[
    (swi::ColourTrans_SelectTable, tables::select_table),
    (swi::ColourTrans_SelectGCOLTable, tables::select_gcol_table),
    (swi::ColourTrans_GenerateTable, tables::generate_table),
    (swi::ColourTrans_ReadPalette, tables::read_palette),
    (swi::ColourTrans_WritePalette, tables::write_palette),
    (swi::ColourTrans_ReturnGCOL, |os| nearest(os, Gcol)),
    (swi::ColourTrans_ReturnOppGCOL, |os| furthest(os, Gcol)),
    (swi::ColourTrans_ReturnColourNumber, |os| nearest(os, Pixel)),
    (swi::ColourTrans_ReturnOppColourNumber, |os| furthest(os, Pixel)),
    (swi::ColourTrans_ReturnGCOLForMode, |os| nearest(os, GcolForMode)),
    (swi::ColourTrans_ReturnOppGCOLForMode, |os| furthest(os, GcolForMode)),
    (swi::ColourTrans_ReturnColourNumberForMode, |os| nearest(os, PixelForMode)),
    (swi::ColourTrans_ReturnOppColourNumberForMode, |os| furthest(os, PixelForMode)),
    (swi::ColourTrans_SetGCOL, |os| nearest(os, SetGraphics)),
    (swi::ColourTrans_SetOppGCOL, |os| furthest(os, SetGraphics)),
    (swi::ColourTrans_SetTextColour, |os| nearest(os, SetText)),
    (swi::ColourTrans_SetOppTextColour, |os| furthest(os, SetText)),
    (swi::ColourTrans_GCOLToColourNumber, matching::gcol_to_colour_number),
    (swi::ColourTrans_ColourNumberToGCOL, matching::colour_number_to_gcol),
    (swi::ColourTrans_SetColour, matching::set_colour),
    (swi::ColourTrans_ReturnFontColours, matching::return_font_colours),
    (swi::ColourTrans_SetFontColours, matching::set_font_colours),
    // There is no cache.
    (swi::ColourTrans_InvalidateCache, |_| Ok(())),
    (swi::ColourTrans_SetCalibration, calibration::set),
    (swi::ColourTrans_ReadCalibration, calibration::read),
    (swi::ColourTrans_ConvertDeviceColour, calibration::convert_colour),
    (swi::ColourTrans_ConvertDevicePalette, calibration::convert_palette),
    (swi::ColourTrans_WriteCalibrationToFile, calibration::write_to_file),
    (swi::ColourTrans_WriteLoadingsToFile, calibration::write_loadings_to_file),
    (swi::ColourTrans_ConvertRGBToCIE, models::rgb_to_cie),
    (swi::ColourTrans_ConvertCIEToRGB, models::cie_to_rgb),
    (swi::ColourTrans_ConvertRGBToHSV, models::rgb_to_hsv),
    (swi::ColourTrans_ConvertHSVToRGB, models::hsv_to_rgb),
    (swi::ColourTrans_ConvertRGBToCMYK, models::rgb_to_cmyk),
    (swi::ColourTrans_ConvertCMYKToRGB, models::cmyk_to_rgb),
    (swi::ColourTrans_MiscOp, misc_op),
];

impl Module for ColourTrans {
    const TITLE: &str = "ColourTrans";
    const VERSION: Option<&str> = Some("1.07");
    // At first it had no settings.
    const MIGRATIONS: &[Migration] = &[|state| {
        *state = Value::Map(Vec::new());
        Ok(())
    }];

    fn register(calls: &mut Calls) {
        register_vectored(calls, COLOUR_VECTOR, SERVICES);
        calls.commands(calibration::COMMANDS);
        calls.continuation::<tables::Transfer>();
    }
}

/// An unpublished call. Reason 0 is seen to give the loadings in the top three bytes of R2. Reason 1 concerns
/// RISC OS's own tables.
fn misc_op(os: &mut Os) -> Result {
    const LOADINGS: u32 = 0;
    const TABLES: u32 = 1;
    const UNKNOWN_REASON: u32 = 0xA04;
    match os.reg(0) {
        LOADINGS => {
            let [red, green, blue] = ColourTrans::of(os).loadings.map(|loading| loading as u8);
            os.set_reg(2, u32::from_le_bytes([0, red, green, blue]));
            Ok(())
        }
        TABLES => Ok(()),
        _ => Err(Error::new(UNKNOWN_REASON, "Unknown MiscOp call")),
    }
}
