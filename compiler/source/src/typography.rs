//! What word processors and input methods put in place of ASCII.

pub fn is_curly_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '＂')
}

/// The ASCII character that a full-width one stands for.
pub fn full_width_twin(character: char) -> Option<char> {
    match character {
        '！'..='～' => char::from_u32(character as u32 - ('！' as u32 - '!' as u32)),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '「' | '」' => Some('"'),
        _ => None,
    }
}
