//! YAML as a tree in which every scalar is the text that was written.
//!
//! `no`, `1e9` and `007` are often meant as words, and a parser that types them loses their
//! spelling. So the text is read twice: for its shape, and then with a string asked for at each
//! leaf.

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::{Map, Value};
use serde_saphyr::{Error, Options};
use std::fmt;

pub fn parse(source: &str, options: impl Fn() -> Options) -> Result<Value, Error> {
    let shape: Shape = serde_saphyr::from_str_with_options(source, options())?;
    serde_saphyr::with_deserializer_from_str_with_options(source, options(), |from| {
        shape.deserialize(from)
    })
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    Table(Vec<Shape>),
}

struct AnyShape;

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Shape, D::Error> {
        from.deserialize_any(AnyShape)
    }
}

macro_rules! scalars {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        })*
    };
}

impl<'de> Visitor<'de> for AnyShape {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_none<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        let shapes = std::iter::from_fn(|| items.next_element().transpose());
        shapes.collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        let mut shapes = Vec::new();
        while let Some((_, shape)) = entries.next_entry::<Option<String>, _>()? {
            shapes.push(shape);
        }
        Ok(Shape::Table(shapes))
    }
}

impl<'de> DeserializeSeed<'de> for &Shape {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        match self {
            Shape::Null => IgnoredAny::deserialize(from).map(|_| Value::Null),
            Shape::Scalar => String::deserialize(from).map(Value::String),
            Shape::List(shapes) => from.deserialize_seq(Shaped(shapes)),
            Shape::Table(shapes) => from.deserialize_map(Shaped(shapes)),
        }
    }
}

/// The values of a list or a table.
struct Shaped<'a>(&'a [Shape]);

impl<'de> Visitor<'de> for Shaped<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what was there before")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut values = Vec::new();
        for shape in self.0 {
            values.extend(items.next_element_seed(shape)?);
        }
        items.next_element::<IgnoredAny>()?;
        Ok(values.into())
    }

    /// The key `~` is the empty one.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut keys = Map::new();
        let mut shapes = self.0.iter();
        while let Some((key, shape)) = entries.next_key::<Option<String>>()?.zip(shapes.next()) {
            keys.insert(key.unwrap_or_default(), entries.next_value_seed(shape)?);
        }
        Ok(keys.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn scalars_stay_as_they_are_written() {
        let source =
            "a: &a {b: [n, y, 1e9, 007, 1.50, 0x10, 'null'], c: }\nd: {<<: *a, ~: []}\n010: True";
        let words = json!(["n", "y", "1e9", "007", "1.50", "0x10", "null"]);
        let tree = json!({"a": {"b": words, "c": null}, "d": {"b": words, "c": null, "": []}, "010": "True"});
        assert_eq!(parse(source, Options::default).unwrap(), tree);
    }
}
