package main

import "fmt"

// Line is some packets of one tea.
type Line struct {
	Name         string
	Cents, Count int
}

// Cart is what a customer is about to buy.
type Cart []Line

// Total is the price in cents.
func (c Cart) Total() int {
	total := 0
	for _, line := range c {
		total += line.Cents * line.Count
	}
	return total
}

// Price is the total as the page shows it.
func (c Cart) Price() string {
	return fmt.Sprintf("$%d.%02d", c.Total()/100, c.Total()%100)
}
