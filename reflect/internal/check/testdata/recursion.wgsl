fn ping() { pong(); }
fn pong() { ping(); } // ERROR `ping` calls itself ... `ping` uses `pong` here
fn narcissus() { narcissus(); } // ERROR calls itself
