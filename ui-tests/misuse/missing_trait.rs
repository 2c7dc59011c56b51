// A world's traits need the same of every entry that is not transient, so no snapshot skips one.
use ecs::prelude::*;

#[derive(Component)] struct Texture;
#[derive(Default)] struct Device;
struct Hit;

world! {
    #[derive(Clone)]
    struct Cloned {
        components { Texture } //~ E0277 on Texture
        resources { #[transient] Device }
    }
}

world! {
    #[derive(PartialEq)]
    struct Compared {
        resources { Device } //~ E0277 on Device
    }
}

world! {
    #[derive(Debug)]
    struct Printed {
        events { Hit } //~ E0277 on Hit
    }
}

world! {
    #[world(serde)]
    struct Saved {
        components { Texture } //~ E0277 `Texture` cannot be saved and loaded
    }
}

world! {
    #[derive(Eq)] //~ `Bare` cannot derive `Eq`
    #[derive(serde::Serialize)] //~ `Bare` cannot derive `Serialize`
    struct Bare {}
}

fn main() {
    let _ = Cloned::new().clone();
    Bare::new().diff(&Bare::new()); //~ E0277 `Bare`
}
