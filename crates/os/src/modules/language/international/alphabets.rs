//! Which character each alphabet has at each code.

/// A first code, and the characters from there on. A space leaves its code as it was.
type Run = (u8, &'static str);

pub struct Alphabet {
    pub number: u8,
    pub name: &'static str,
    runs: &'static [Run],
}

impl Alphabet {
    pub fn characters(&self) -> impl Iterator<Item = (u8, char)> {
        let characters = self.runs.iter().flat_map(|&(first, text)| (first..=u8::MAX).zip(text.chars()));
        characters.filter(|&(code, character)| character != ' ' || code == b' ')
    }
}

const ASCII: Run =
    (b' ', " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~\x7F");
const PUNCTUATION: Run = (0x8C, "…™‰•‘’‹›“”„–—−Œœ†‡ﬁﬂ");

pub const ALPHABETS: [Alphabet; 9] = [
    Alphabet { number: 100, name: "Bfont", runs: &[ASCII, (b'`', "£")] },
    Alphabet {
        number: 101,
        name: "Latin1",
        runs: &[
            ASCII,
            (0x81, "Ŵŵ  Ŷŷ"),
            PUNCTUATION,
            (0xA0, "\u{A0}¡¢£¤¥¦§¨©ª«¬\u{AD}®¯°±²³´µ¶·¸¹º»¼½¾¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ"),
            (0xD0, "ÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ"),
        ],
    },
    Alphabet {
        number: 102,
        name: "Latin2",
        runs: &[
            ASCII,
            PUNCTUATION,
            (0xA0, "\u{A0}Ą˘Ł¤ĽŚ§¨ŠŞŤŹ\u{AD}ŽŻ°ą˛ł´ľśˇ¸šşťź˝žżŔÁÂĂÄĹĆÇČÉĘËĚÍÎĎ"),
            (0xD0, "ĐŃŇÓÔŐÖ×ŘŮÚŰÜÝŢßŕáâăäĺćçčéęëěíîďđńňóôőö÷řůúűüýţ˙"),
        ],
    },
    Alphabet {
        number: 103,
        name: "Latin3",
        runs: &[
            ASCII,
            PUNCTUATION,
            (0xA0, "\u{A0}Ħ˘£¤ Ĥ§¨İŞĞĴ\u{AD} Ż°ħ²³´µĥ·¸ışğĵ½ żÀÁÂ ÄĊĈÇÈÉÊËÌÍÎÏ"),
            (0xD0, " ÑÒÓÔĠÖ×ĜÙÚÛÜŬŜßàáâ äċĉçèéêëìíîï ñòóôġö÷ĝùúûüŭŝ˙"),
        ],
    },
    Alphabet {
        number: 104,
        name: "Latin4",
        runs: &[
            ASCII,
            PUNCTUATION,
            (0xA0, "\u{A0}ĄĸŖ¤ĨĻ§¨ŠĒĢŦ\u{AD}Ž¯°ą˛ŗ´ĩļˇ¸šēģŧŊžŋĀÁÂÃÄÅÆĮČÉĘËĖÍÎĪ"),
            (0xD0, "ĐŅŌĶÔÕÖ×ØŲÚÛÜŨŪßāáâãäåæįčéęëėíîīđņōķôõö÷øųúûüũū˙"),
        ],
    },
    Alphabet {
        number: 105,
        name: "Cyrillic",
        runs: &[
            ASCII,
            (0xA0, "\u{A0}Ё"),
            (0xAD, "\u{AD}"),
            (0xB0, "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмноп"),
            (0xE0, "рстуфхцчшщъыьэюя"),
            (0xF1, "ё"),
        ],
    },
    Alphabet {
        number: 107,
        name: "Greek",
        runs: &[
            ASCII,
            (0xA0, "\u{A0}‘’£  ¦§¨© «¬\u{AD} ―°±²³΄΅Ά·ΈΉΊ»Ό½ΎΏΐΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟ"),
            (0xD0, "ΠΡ ΣΤΥΦΧΨΩΪΫάέήίΰαβγδεζηθικλμνξοπρςστυφχψωϊϋόύώ "),
        ],
    },
    Alphabet { number: 108, name: "Hebrew", runs: &[(0xE0, "אבגדהוזחטיךכלםמןנסעףפץצקרשת")] },
    Alphabet {
        number: 120,
        name: "Cyrillic2",
        runs: &[ASCII, (0x80, "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмноп"), (0xE0, "рстуфхцчшщъыьэюяЁё")],
    },
];
