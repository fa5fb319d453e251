pub fn read_rest() -> String {
    std::io::read_to_string(std::io::stdin()).unwrap()
}
