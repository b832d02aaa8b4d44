//! A small JSON parser. You need not edit this.
//!
//! The first name in row 2 is `state["rows"][2][0].as_str()`. A missing key gives `Json::Null`, and
//! reading a value as what it is not panics.

#![allow(dead_code)] // A bot need not use all that is here.

use std::collections::BTreeMap;
use std::ops::Index;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    /// None unless `text` is JSON.
    pub fn parse(text: &str) -> Option<Json> {
        let mut parser = Parser { rest: text };
        let json = parser.value()?;
        parser.rest.trim().is_empty().then_some(json)
    }

    pub fn is_null(&self) -> bool {
        *self == Json::Null
    }

    pub fn as_f64(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            _ => panic!("not a number: {self:?}"),
        }
    }

    pub fn as_usize(&self) -> usize {
        self.as_f64() as usize
    }

    pub fn as_str(&self) -> &str {
        match self {
            Json::String(string) => string,
            _ => panic!("not a string: {self:?}"),
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            _ => panic!("not an array: {self:?}"),
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(members) => members.get(key).unwrap_or(&Json::Null),
            _ => panic!("not an object: {self:?}"),
        }
    }
}

impl Index<usize> for Json {
    type Output = Json;

    fn index(&self, index: usize) -> &Json {
        &self.items()[index]
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn value(&mut self) -> Option<Json> {
        Some(if self.eat("{") {
            Json::Object(self.list("}", Self::member)?.into_iter().collect())
        } else if self.eat("[") {
            Json::Array(self.list("]", Self::value)?)
        } else if self.rest.starts_with('"') {
            Json::String(self.string()?)
        } else if self.eat("true") {
            Json::Bool(true)
        } else if self.eat("false") {
            Json::Bool(false)
        } else if self.eat("null") {
            Json::Null
        } else {
            Json::Number(self.number()?)
        })
    }

    fn list<T>(&mut self, closer: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() {
                self.require(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self) -> Option<(String, Json)> {
        let key = self.string()?;
        self.require(":")?;
        Some((key, self.value()?))
    }

    fn number(&mut self) -> Option<f64> {
        let tail = self
            .rest
            .trim_start_matches(|symbol| "+-.0123456789eE".contains(symbol));
        let digits = &self.rest[..self.rest.len() - tail.len()];
        self.rest = tail;
        digits.parse().ok()
    }

    fn string(&mut self) -> Option<String> {
        self.require("\"")?;
        // Escapes count in UTF-16, where two of them may make one character.
        let mut units = Vec::new();
        loop {
            match self.next()? {
                '"' => return Some(String::from_utf16_lossy(&units)),
                '\\' => units.push(self.escape()?),
                symbol => units.extend_from_slice(symbol.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn escape(&mut self) -> Option<u16> {
        match self.next()? {
            'u' => (0..4).try_fold(0, |unit, _| {
                Some(unit * 16 + self.next()?.to_digit(16)? as u16)
            }),
            letter => Some(b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?].into()),
        }
    }

    fn next(&mut self) -> Option<char> {
        let symbol = self.rest.chars().next()?;
        self.rest = &self.rest[symbol.len_utf8()..];
        Some(symbol)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.require(token).is_some()
    }

    fn require(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_start();
        self.rest = self.rest.strip_prefix(token)?;
        Some(())
    }
}
