//! Impls for an enum with a `name()`, for `Vars` and for `Call`, chosen by this crate's features.
//!
//! Cargo unifies features separately for a macro and for the target, so the macro cannot know them.

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_name {
    ($name:ident) => {
        impl $crate::__private::serde::Serialize for $name {
            fn serialize<__S>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error>
            where
                __S: $crate::__private::serde::Serializer,
            {
                serializer.serialize_str(self.name())
            }
        }
    };
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize_name {
    ($name:ident) => {
        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<__D>(deserializer: __D) -> ::core::result::Result<Self, __D::Error>
            where
                __D: $crate::__private::serde::Deserializer<'de>,
            {
                $crate::__private::deserialize_symbol(deserializer)
            }
        }
    };
}

#[cfg(feature = "defmt")]
#[doc(hidden)]
#[macro_export]
macro_rules! __format_name {
    ($name:ident) => {
        impl $crate::__private::defmt::Format for $name {
            fn format(&self, f: $crate::__private::defmt::Formatter<'_>) {
                $crate::__private::format_str(f, self.name());
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_name {
    ($name:ident) => {};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize_name {
    ($name:ident) => {};
}

#[cfg(not(feature = "defmt"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __format_name {
    ($name:ident) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_vars {
    ($name:ident, $count:literal, $($field:ident $written:literal)*) => {
        impl $crate::__private::serde::Serialize for $name {
            fn serialize<__S>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error>
            where
                __S: $crate::__private::serde::Serializer,
            {
                let record = serializer.serialize_struct("Vars", $count)?;
                $(
                    let mut record = record;
                    $crate::__private::serde::ser::SerializeStruct::serialize_field(&mut record, $written, &self.$field)?;
                )*
                $crate::__private::serde::ser::SerializeStruct::end(record)
            }
        }
    };
}

#[cfg(feature = "defmt")]
#[doc(hidden)]
#[macro_export]
macro_rules! __format_vars {
    ($name:ident, $($field:ident $written:literal)*) => {
        impl $crate::__private::defmt::Format for $name {
            fn format(&self, f: $crate::__private::defmt::Formatter<'_>) {
                $crate::__private::format_str(f, "Vars");
                $($crate::__private::format_field(f, $written, &self.$field);)*
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serialize_vars {
    ($($unused:tt)*) => {};
}

#[cfg(not(feature = "defmt"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __format_vars {
    ($($unused:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __parse_call {
    ($lifetime:lifetime, $call:ty, [$($on_impl:tt)*], [$($on_fn:tt)*]) => {
        impl<$($on_impl)*> $call {
            /// The call of the tool of this name, with its arguments from an object such as a `&serde_json::Value`.
            ///
            /// # Errors
            /// If no event has the name, only the program may send it, or an argument is missing, given twice or not of its
            /// type. Arguments that the event does not declare are ignored.
            pub fn parse<$($on_fn)* __D: $crate::__private::serde::Deserializer<$lifetime>>(
                name: &::core::primitive::str,
                arguments: __D,
            ) -> ::core::result::Result<Self, $crate::gate::CallError<__D::Error>> {
                $crate::gate::parse::<ThisPolicy, __D>(name, arguments)
            }

            /// The same for any event, whoever may send it. It is for calls that the program itself has made or stored.
            ///
            /// # Errors
            /// If an argument is missing, given twice or not of its type.
            pub fn parse_trusted<$($on_fn)* __D: $crate::__private::serde::Deserializer<$lifetime>>(
                event: Event,
                arguments: __D,
            ) -> ::core::result::Result<Self, $crate::gate::CallError<__D::Error>> {
                $crate::gate::parse_trusted::<ThisPolicy, __D>(event, arguments)
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __parse_call {
    ($($unused:tt)*) => {};
}
