"""The three experiments of Fitz & Chang: systematicity, productivity and complex questions."""
