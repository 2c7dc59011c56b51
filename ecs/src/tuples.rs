//! Macros that reduce tuples to nested pairs, so that the logic is written once, for a pair.

/// Nests its arguments in pairs, as a type, an expression or a pattern: `a b c` gives
/// `((a, b), c)`. The tree is balanced, which keeps the compiler far from its recursion limit.
macro_rules! pairs {
    (@ [$($done:tt)*] $a:tt $b:tt $($rest:tt)*) => { pairs!(@ [$($done)* ($a, $b)] $($rest)*) };
    (@ [$($done:tt)*] $($last:tt)?) => { pairs!($($done)* $($last)?) };
    () => { () };
    ($one:tt) => { $one };
    ($($all:tt)+) => { pairs!(@ [] $($all)+) };
}

/// Calls `$then!(Type value ..)` for each tuple length from 0 to 16.
macro_rules! for_each_tuple {
    ($then:ident) => {
        for_each_tuple!($then [] T0 t0 T1 t1 T2 t2 T3 t3 T4 t4 T5 t5 T6 t6 T7 t7
            T8 t8 T9 t9 T10 t10 T11 t11 T12 t12 T13 t13 T14 t14 T15 t15);
    };
    ($then:ident [$($done:ident)*]) => {
        #[allow(unused_parens, clippy::unused_unit, clippy::double_parens)]
        const _: () = { $then!($($done)*); };
    };
    ($then:ident [$($done:ident)*] $T:ident $t:ident $($rest:ident)*) => {
        for_each_tuple!($then [$($done)*]);
        for_each_tuple!($then [$($done)* $T $t] $($rest)*);
    };
}
